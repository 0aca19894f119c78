#include "runnel/sketch/load/op_sketches.hpp"

#include <algorithm>

#include "runnel/core/embedded.hpp"
#include "runnel/core/named.hpp"
#include "runnel/sketch/load/sketch_files.hpp"
#include "runnel/sketch/model/dependencies.hpp"

namespace runnel {
namespace {

OpInput declare_input(const FieldSpec& field, bool is_optional, bool follows_precision) {
    std::vector<std::string> axes;
    for (const Formula& axis : field.shape) axes.push_back(axis.text());
    const OpInput::Kind kind = field.type.components > 1 ? OpInput::Kind::array
                               : field.shape.size() == 1 ? OpInput::Kind::vector
                                                         : OpInput::Kind::grey;
    return {field.name,
            field.doc.empty() ? format_text("{} of {}", fmt::join(axes, " x "), field.type.glsl)
                              : field.doc,
            !is_optional,
            kind,
            follows_precision && is_inexact(field.type.dtype) ? std::nullopt
                                                              : std::optional(field.type.dtype),
            field.columns};
}

OptionSpec declare_option(const Sketch& sketch, const ParamSpec& param) {
    OptionSpec option = static_cast<const OptionSpec&>(param);
    if (option.doc.empty() && !param.choices.empty())
        option.doc = format_text("{}", fmt::join(param.choices, " or "));
    if (option.doc.empty()) option.doc = "The param " + param.name;
    if (!param.default_formula && !param.is_vector()) return option;
    std::vector<std::string> defaults;
    for (const std::string& name : param.is_vector() ? param.components : std::vector{param.name}) {
        const ParamSpec& part = require_named(sketch.params, name, "param");
        const auto& formula = part.derived ? part.derived : part.default_formula;
        defaults.push_back(formula ? formula->text() : format_option(part, part.default_value));
    }
    if (param.is_vector()) option.type = OptionType::reals;
    option.default_value = std::vector<double>{};
    option.doc += format_text("; default {}", fmt::join(defaults, ","));
    return option;
}

bool has_fragment_form(const Sketch& sketch) {
    bool can_draw = true;
    visit_all_passes(sketch, [&](const PassSpec& pass) {
        if (const auto* code = pass.as<CodePassSpec>()) {
            can_draw &= code->kind != PassKind::compute && code->kind != PassKind::neighbors;
        } else if (const auto* inner = pass.as<OpPassSpec>()) {
            can_draw &= inner->sketch ? has_fragment_form(*inner->sketch)
                                      : find_op(inner->op).has_fragment_form;
        }
    });
    return can_draw;
}

}  // namespace

std::vector<std::string> builtin_op_sketch_names() {
    std::vector<std::string> names;
    for (const auto& [path, text] : embedded_files()) {
        if (path.starts_with("assets/ops/") && path.ends_with(manifest_name))
            names.push_back(std::filesystem::path(path).parent_path().filename());
    }
    return names;
}

std::shared_ptr<const Sketch> builtin_op_sketch(const std::string& name) {
    // Each thread has its own, which needs no lock while one op loads another.
    thread_local std::map<std::string, std::shared_ptr<const Sketch>> loaded;
    if (const auto known = loaded.find(name); known != loaded.end()) return known->second;
    if (std::ranges::count(builtin_op_sketch_names(), name) == 0) return nullptr;
    return loaded[name] = std::make_shared<Sketch>(SketchFiles::embedded("ops/" + name).load());
}

Op declare_op(const Sketch& sketch) {
    const SketchOpSpec& spec = sketch.op.value();
    std::string help = sketch.description.empty() ? sketch.title : sketch.description;
    if (help.ends_with('.')) help.pop_back();
    Op op{.name = spec.name,
          .help = help.empty() ? "The op " + spec.name : help,
          .outputs = names_of(spec.results),
          .has_fragment_form = has_fragment_form(sketch)};
    for (const auto& [name, is_optional] : spec.inputs)
        op.inputs.push_back(declare_input(require_named(sketch.fields, name, "field"), is_optional,
                                          spec.follows_precision));
    for (const std::string& name : spec.options)
        op.options.push_back(declare_option(sketch, require_named(sketch.params, name, "param")));
    if (spec.takes_seed)
        op.options.push_back({"seed", "Of the random numbers", OptionType::seed, std::string("0")});
    return op;
}

}  // namespace runnel
