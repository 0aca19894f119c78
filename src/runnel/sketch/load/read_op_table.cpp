#include "runnel/sketch/load/read_op_table.hpp"

#include <algorithm>

#include "runnel/core/named.hpp"
#include "runnel/glsl/tokens.hpp"
#include "runnel/sketch/load/read_field.hpp"
#include "runnel/sketch/load/sketch_files.hpp"
#include "runnel/sketch/model/dependencies.hpp"
#include "runnel/sketch/model/generated.hpp"

namespace runnel {
namespace {

constexpr double default_step_limit = 10000;

/// An entry is a name, or a table that has one and may have the other `keys`.
const TomlValue& name_in_entry(const TomlValue& entry, const std::vector<std::string>& keys) {
    if (entry.type != TomlValue::Type::table) return entry;
    entry.allow_only(keys);
    return entry.at("name");
}

void refuse_repeat(const TomlValue& name, const std::vector<std::string>& earlier) {
    if (std::ranges::count(earlier, name.text()) > 0)
        name.reject(format_text("'{}' is there twice", name.text()));
}

void read_op_input(const TomlValue& entry, const Sketch& sketch, SketchOpSpec& op) {
    const TomlValue& name = name_in_entry(entry, {"name", "optional"});
    const FieldSpec& field = field_named_by(name, sketch);
    refuse_repeat(name, names_of(op.inputs));
    if (field.is_scratch || fields_written_by(sketch.measure).contains(field.name))
        name.reject(
            format_text("'{}' is worked out afresh, so an input would be lost", field.name));
    const TomlValue* optional = &name == &entry ? nullptr : entry.find("optional");
    const bool is_optional = optional != nullptr && optional->flag();
    if (!is_optional && !op.inputs.empty() && op.inputs.back().is_optional)
        name.reject("optional inputs come last");
    op.inputs.push_back({field.name, is_optional});
}

void read_op_result(const TomlValue& entry, const Sketch& sketch, SketchOpSpec& op) {
    using Kind = SketchOpSpec::Result::Kind;
    const TomlValue& name = name_in_entry(entry, {"name", "dtype", "finite"});
    refuse_repeat(name, names_of(op.results));
    SketchOpSpec::Result& result = op.results.emplace_back(SketchOpSpec::Result{name.text()});
    if (const FieldSpec* field = find_named(sketch.fields, result.name)) {
        if (field->is_scratch)
            name.reject(format_text("'{}' is not kept after a step", result.name));
    } else if (!metrics_named(sketch, result.name).empty()) {
        result.kind = Kind::metric;
    } else if (result.name == "steps") {
        result.kind = Kind::steps;
    } else {
        name.reject(unknown("field or metric", result.name,
                            concatenated(names_of(sketch.fields), names_of(sketch.metrics))));
    }
    if (&name == &entry) return;
    if (const auto* finite = entry.find("finite")) result.is_finite = finite->flag();
    const TomlValue* dtype = entry.find("dtype");
    if (dtype == nullptr) return;
    const std::string& text = dtype->text();
    try {
        result.dtype = parse_dtype(text);
    } catch (const InputError& error) {
        dtype->reject(error.what());
    }
}

void read_op_option(const TomlValue& name, const Sketch& sketch, SketchOpSpec& op) {
    const ParamSpec* param = find_named(sketch.params, name.text());
    if (param == nullptr) name.reject(unknown("param", name.text(), visible_param_names(sketch)));
    refuse_repeat(name, op.options);
    if (param->derived && !param->is_vector()) {
        name.reject(format_text("'{}' cannot be an option: it follows from {}", param->name,
                                param->derived->text()));
    }
    if (listed("out dtype backend device debug json help version", param->name))
        name.reject(format_text("every op has --{} already; rename the param", param->name));
    op.options.push_back(param->name);
}

void read_op_length(const TomlValue& table, const Sketch& sketch, SketchOpSpec& op) {
    const std::vector<std::string> params = names_of(sketch.params);
    if (const auto* until = table.find("until")) {
        op.until = until->formula(concatenated(params, names_of(sketch.metrics)));
        if (!op.until->is_condition())
            until->reject("'until' is a comparison, such as \"residual < 1e-6\"");
        op.steps = default_step_limit;
    }
    if (const auto* steps = table.find("steps")) op.steps = steps->formula(params);
    for (const char* key : {"every", "at_limit"}) {
        if (!op.until && table.find(key) != nullptr)
            table.at(key).reject(format_text("'{}' goes with 'until'", key));
    }
    if (const auto* every = table.find("every")) op.every = every->formula(params);
    if (const auto* at_limit = table.find("at_limit"))
        op.must_converge = at_limit->choice({"error", "stop"}) == 0;
}

bool draws_random_numbers(const Sketch& sketch) {
    bool draws = false;
    visit_all_passes(sketch, [&](const PassSpec& pass) {
        if (const auto* code = pass.as<CodePassSpec>()) {
            draws |= std::ranges::any_of(tokenize(code->code), [](const Token& token) {
                return listed("random random_normal", token.text);
            });
        } else if (const auto* inner = pass.as<OpPassSpec>()) {
            draws |= inner->sketch ? inner->sketch->op.value().takes_seed
                                   : listed("uniform normal", inner->op);
        }
    });
    return draws;
}

}  // namespace

void read_op_table(const TomlValue& table, Sketch& sketch) {
    table.allow_only({"inputs", "results", "options", "min_axes", "precision", "steps", "until",
                      "every", "at_limit"});
    SketchOpSpec op{.name = short_name_of(table.origin.file), .origin = table.origin};
    if (const auto* inputs = table.find("inputs")) {
        for (const TomlValue& entry : inputs->list()) read_op_input(entry, sketch, op);
    }
    for (const TomlValue& entry : table.at("results").list()) read_op_result(entry, sketch, op);
    if (op.results.empty()) table.at("results").reject("an op has at least one result");
    if (const auto* options = table.find("options")) {
        for (const TomlValue& name : options->list()) read_op_option(name, sketch, op);
    }
    if (const auto* axes = table.find("min_axes")) {
        if (axes->number() != 1 && axes->number() != 2) axes->reject("min_axes is 1 or 2");
        op.min_axes = static_cast<int>(axes->number());
    }
    if (const auto* precision = table.find("precision"))
        op.follows_precision = precision->choice({"sketch", "input"}) == 1;
    read_op_length(table, sketch, op);
    op.takes_seed = draws_random_numbers(sketch) && std::ranges::count(op.options, "seed") == 0;
    sketch.op = std::move(op);
}

}  // namespace runnel
