#include "runnel/sketch/load/manifest.hpp"

#include <algorithm>

#include "runnel/core/named.hpp"
#include "runnel/sketch/load/read_field.hpp"
#include "runnel/sketch/load/read_param.hpp"
#include "runnel/sketch/load/read_pass.hpp"
#include "runnel/sketch/load/read_view.hpp"
#include "runnel/sketch/model/reserved_names.hpp"

namespace runnel {
namespace {

using Names = std::vector<std::string>;

constexpr int newest_format = 1;

/// The first four are in the order of Reduction.
const Names metric_kinds = concatenated(reduction_names(), {"value"});

void check_format(const TomlValue& root) {
    const TomlValue* format = root.find("format");
    if (format == nullptr) root.reject("a sketch starts with the line: format = 1");
    if (format->number() != newest_format) {
        format->reject(format_text("this Runnel reads sketch format {}, not {}", newest_format,
                                   format->number()));
    }
}

MetricSpec read_metric(const TomlValue& entry, const Names& known, const Names& params) {
    check_name(entry.name, entry.origin, "metric");
    entry.allow_only(concatenated(metric_kinds, {"radius"}));
    const auto [body, kind] = entry.exactly_one_of(metric_kinds);
    MetricSpec metric{entry.name, body->origin};
    if (body->name == "value") {
        metric.derived = body->formula(known);
    } else {
        metric.reduction = static_cast<Reduction>(kind);
        metric.expression = body->text();
    }
    if (const auto* radius = entry.find("radius")) metric.radius = radius->formula(params);
    return metric;
}

void read_requirement(const TomlValue& entry, Sketch& sketch) {
    entry.allow_only({"condition", "message"});
    const Formula condition =
        entry.at("condition")
            .formula(concatenated(names_of(sketch.params), names_of(sketch.metrics)));
    const bool names_metrics = std::ranges::any_of(condition.names(), [&](const auto& name) {
        return find_named(sketch.params, name) == nullptr;
    });
    sketch.requirements.push_back({condition, entry.at("message").text(), names_metrics});
}

}  // namespace

Sketch read_manifest(const std::string& path, const FileReader& read) {
    const TomlValue root = parse_toml(read(path).value_or(""), path);
    check_format(root);
    root.allow_only({"format", "title", "description", "params", "require", "fields", "init",
                     "step", "measure", "metrics", "view", "brush"});
    Sketch sketch;
    sketch.title = root.text_or_empty("title");
    sketch.description = root.text_or_empty("description");
    Names params;
    if (const auto* table = root.find("params")) {
        params = names_of(table->table());
        for (const TomlValue& entry : table->table()) {
            sketch.params.push_back(read_param(entry, params));
        }
    }
    for (const TomlValue& entry : root.at("fields").table()) {
        sketch.fields.push_back(read_field(entry, sketch));
    }
    if (sketch.fields.empty()) root.at("fields").reject("a sketch needs a field");

    const PassReader passes(sketch, std::filesystem::path(path).parent_path(), read);
    sketch.init = passes.read_passes(root.find("init"));
    sketch.step = passes.read_passes(root.find("step"));
    sketch.measure = passes.read_passes(root.find("measure"));
    if (const auto* metrics = root.find("metrics")) {
        const Names known = concatenated(names_of(metrics->table()), params);
        for (const TomlValue& entry : metrics->table()) {
            sketch.metrics.push_back(read_metric(entry, known, params));
        }
    }
    if (const auto* requirements = root.find("require")) {
        for (const TomlValue& entry : requirements->list()) read_requirement(entry, sketch);
    }
    sketch.view = read_view(root.find("view"), sketch);
    sketch.brush = passes.read_brush(root);
    note_hidden_builtins(sketch);
    return sketch;
}

}  // namespace runnel
