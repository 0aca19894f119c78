#include "runnel/render/color_scope.hpp"

#include "runnel/core/named.hpp"
#include "runnel/glsl/declarations.hpp"
#include "runnel/glsl/preprocessor.hpp"

namespace runnel {
namespace {

NameSet free_names_in(const SourceText& code) {
    const std::vector<Token> tokens = tokenize(code);
    const Declarations declarations(tokens);
    NameSet names;
    for (size_t at = 0; at < tokens.size(); ++at) {
        if (tokens[at].is_name() && token_at(tokens, at - 1) != "." && !declarations.is_own(at))
            names.insert(tokens[at].text);
    }
    return names;
}

/// Adds a metric, or a vector and its components, as params.
void add_measured(SketchRun& run, int64_t member, const std::string& name, Sketch& scope) {
    const std::span<const MetricSpec> numbers = metrics_named(run.sketch(), name);
    const bool is_count = find_named(run.sketch().populations, name) != nullptr;
    const OptionType type = is_count ? OptionType::integer : OptionType::real;
    if (numbers.size() > 1) {
        scope.params.push_back({{name, "", type, 0.0}});
        scope.params.back().components = names_of(numbers);
    }
    for (const MetricSpec& number : numbers)
        scope.params.push_back(
            {{number.name, "", type, run.member_metrics(number.name).at(member)}});
}

}  // namespace

NameSet free_names_of(const ColorFunctionSpec& function) {
    return free_names_in(preprocess(function.code, {{"__VERSION__", 430}}));
}

Sketch color_scope_of(SketchRun& run, int64_t member) {
    const Sketch& sketch = run.sketch();
    Sketch scope{.in_doubles = sketch.in_doubles, .grid = sketch.grid, .view = sketch.view};
    const NameSet constants = constant_params(sketch);
    for (ParamSpec param : sketch.params) {
        param.default_value = run.member_params(member).at(param.name);
        param.derived = param.default_formula = std::nullopt;
        param.constant = constants.contains(param.name);
        scope.params.push_back(std::move(param));
    }
    NameSet names = free_names_of(sketch.view.color.value());
    for (FieldSpec field : sketch.fields) {
        const bool is_read = names.contains(field.name) || field.name == sketch.view.field;
        if (!is_read || find_named(sketch.populations, field.name) != nullptr) continue;
        // A condition at a face may depend on the time.
        for (const auto& sides : field.edges) {
            for (const Edge& edge : sides) names.merge(free_names_in(edge.ghost));
        }
        field.half_when.reset();
        scope.fields.push_back(std::move(field));
    }
    for (const std::string& name : names) {
        if (find_named(scope.fields, name) == nullptr && find_named(scope.params, name) == nullptr)
            add_measured(run, member, name, scope);
    }
    return scope;
}

}  // namespace runnel
