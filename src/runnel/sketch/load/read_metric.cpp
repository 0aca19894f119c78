#include "runnel/sketch/load/read_metric.hpp"

#include "runnel/core/named.hpp"
#include "runnel/sketch/model/generated.hpp"
#include "runnel/sketch/model/reserved_names.hpp"

namespace runnel {
namespace {

using Names = std::vector<std::string>;

/// The first four are in the order of Reduction.
const Names metric_kinds = concatenated(reduction_names(), {"value"});

/// The names of the numbers that the entry gives: its own, or those of a vector's components.
Names numbers_of(const TomlValue& entry) {
    const TomlValue* type = entry.find("type");
    const size_t components =
        type == nullptr ? 1 : 1 + type->choice({"float", "vec2", "vec3", "vec4"});
    if (components == 1) return {entry.name};
    Names names;
    for (const char component : std::string_view("xyzw", components))
        names.push_back(entry.name + "." + component);
    return names;
}

void read_metric(const TomlValue& entry, const Names& known, Sketch& sketch) {
    check_name(entry.name, entry.origin, "metric");
    entry.allow_only(concatenated(metric_kinds, {"radius", "type"}));
    const auto [body, kind] = entry.exactly_one_of(metric_kinds);
    const Names numbers = numbers_of(entry);
    for (const std::string& name : numbers) {
        MetricSpec metric{name, body->origin};
        metric.components = static_cast<int>(numbers.size());
        if (body->name == "value") {
            if (numbers.size() > 1) body->reject("a formula gives one number, and not a vector");
            metric.derived = body->formula(known);
        } else {
            metric.reduction = static_cast<Reduction>(kind);
            metric.expression = numbers.size() == 1
                                    ? body->text()
                                    : format_text("({}).{}", body->text(), name.back());
        }
        if (const auto* radius = entry.find("radius"))
            metric.radius = radius->formula(visible_param_names(sketch));
        sketch.metrics.push_back(std::move(metric));
    }
}

/// Makes the step a param called dt, so that it can be set and swept, or else a metric.
void read_time_step(const TomlValue& time, const Names& known, Sketch& sketch) {
    const auto is_param = [&](const std::string& name) {
        return find_named(sketch.params, name) != nullptr;
    };
    const bool is_declared = is_param("dt") || find_named(sketch.metrics, "dt") != nullptr;
    if (is_declared &&
        (time.find("dt") == nullptr || time.at("dt").formula(known).text() == "dt")) {
        sketch.time = {!is_param("dt"), time.origin};
        return;
    }
    const TomlValue& given = time.at("dt");
    if (is_declared) {
        given.reject(
            "the sketch already has a 'dt', which code would take for the step; write dt = \"dt\", "
            "or rename it");
    }
    const Formula step = given.formula(known);
    if (step.names().contains("dt")) given.reject("there is no param or metric called 'dt'");
    sketch.time = {!std::ranges::all_of(step.names(), is_param), given.origin};
    if (sketch.has_adaptive_step()) {
        sketch.metrics.insert(sketch.metrics.begin() + 1,
                              {.name = "dt", .origin = given.origin, .derived = step});
        return;
    }
    ParamSpec param{{"dt", "The time step", OptionType::real, 0.0}, given.origin};
    if (step.names().empty()) {
        param.default_value = step.evaluate({});
    } else {
        param.default_formula = step;
    }
    sketch.params.push_back(std::move(param));
}

}  // namespace

void read_metrics_and_time(const TomlValue& root, Sketch& sketch) {
    const TomlValue* time = root.find("time");
    const TomlValue* table = root.find("metrics");
    const std::vector<TomlValue> entries =
        table != nullptr ? table->table() : std::vector<TomlValue>{};
    Names known = concatenated(visible_param_names(sketch), names_of(sketch.populations));
    for (const TomlValue& entry : entries) known = concatenated(known, numbers_of(entry));
    if (time != nullptr) {
        time->allow_only({"dt", "method", "start"});
        if (std::ranges::count(known, "t") > 0 || find_named(sketch.fields, "t") != nullptr ||
            find_named(sketch.fields, "dt") != nullptr) {
            time->reject(
                "with [time], t is the time and dt its step; rename what else has that name");
        }
        known = concatenated(known, {"t", "dt"});
        sketch.metrics.push_back(
            {.name = "t", .origin = time->origin, .derived = Formula{}, .is_time = true});
    }
    for (const TomlValue& entry : entries) read_metric(entry, known, sketch);
    if (time == nullptr) return;
    read_time_step(*time, known, sketch);
    if (const TomlValue* start = time->find("start"))
        sketch.time.value().start = start->formula(visible_param_names(sketch));
}

}  // namespace runnel
