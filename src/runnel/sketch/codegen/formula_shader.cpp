#include "runnel/sketch/codegen/formula_shader.hpp"

#include "runnel/compute/kernel_source.hpp"
#include "runnel/core/named.hpp"

namespace runnel {
namespace {

/// The GLSL of each operator and function of a Formula, by its name and operands.
const std::map<std::pair<std::string, int>, std::string> spellings{
    {{"||", 2}, "rn_truth({} != 0.0lf || {} != 0.0lf)"},
    {{"&&", 2}, "rn_truth({} != 0.0lf && {} != 0.0lf)"},
    {{"<", 2}, "rn_truth({} < {})"},
    {{"<=", 2}, "rn_truth({} <= {})"},
    {{">", 2}, "rn_truth({} > {})"},
    {{">=", 2}, "rn_truth({} >= {})"},
    {{"==", 2}, "rn_truth({} == {})"},
    {{"!=", 2}, "rn_truth({} != {})"},
    {{"+", 2}, "{} + {}"},
    {{"-", 2}, "{} - {}"},
    {{"*", 2}, "{} * {}"},
    {{"/", 2}, "rn_quotient({}, {})"},
    {{"%", 2}, "rn_floored_remainder({}, {})"},
    {{"max", 2}, "rn_greatest({}, {})"},
    {{"min", 2}, "rn_least({}, {})"},
    {{"pow", 2}, "rn_power({}, {})"},
    {{"**", 2}, "rn_power({}, {})"},
    {{"-", 1}, "-{}"},
    {{"!", 1}, "rn_truth({} == 0.0lf)"},
    {{"abs", 1}, "abs({})"},
    {{"ceil", 1}, "ceil({})"},
    {{"floor", 1}, "floor({})"},
    {{"round", 1}, "rn_nearest({})"},
    {{"sqrt", 1}, "rn_sqrt({})"},
    {{"exp", 1}, "rn_exp({})"},
    {{"log", 1}, "rn_log({})"},
    {{"sin", 1}, "rn_sin({})"},
    {{"cos", 1}, "rn_cos({})"},
    {{"acos", 1}, "rn_arccos({})"},
    {{"acosh", 1}, "rn_arccosh({})"},
    {{"asin", 1}, "rn_arcsin({})"},
    {{"asinh", 1}, "rn_arcsinh({})"},
    {{"atan", 1}, "rn_arctan({})"},
    {{"atanh", 1}, "rn_arctanh({})"},
    {{"cosh", 1}, "rn_cosh({})"},
    {{"erf", 1}, "rn_erf({})"},
    {{"exp2", 1}, "rn_exp2({})"},
    {{"log10", 1}, "rn_log10({})"},
    {{"log2", 1}, "rn_log2({})"},
    {{"sinh", 1}, "rn_sinh({})"},
    {{"tanh", 1}, "rn_tanh({})"},
    {{"trunc", 1}, "trunc({})"},
    {{"sign", 1}, "rn_is_nan({0}) ? {0} : sign({0})"},
    {{"atan2", 2}, "rn_arctan2({}, {})"},
    {{"hypot", 2}, "rn_sqrt({0} * {0} + {1} * {1})"},
    {{"tan", 1}, "rn_tan({})"}};

std::string spell_operand(const PlanInputs& inputs, const Formula::Term& term,
                          FormulaShader& made) {
    const NumberSlots slots = inputs.number_slots();
    const bool is_param = find_named(inputs.sketch.params, term.text) != nullptr;
    const MetricSpec* metric = is_param ? nullptr : find_named(inputs.sketch.metrics, term.text);
    if (metric != nullptr && metric->is_time && !inputs.sketch.has_adaptive_step()) {
        if (const std::optional<int> slot = slots.of_timeline()) {
            return format_text("{} + double(rn_step - {}) * {}", glsl_lookup("double", *slot),
                               glsl_lookup("int", *slot + 1), glsl_lookup("double", *slot + 2));
        }
    } else if (metric != nullptr) {
        made.metrics.push_back(term.text);
        return glsl_lookup("double", slots.of_metric(term.text).value());
    } else if (const std::optional<int> slot = slots.of_param(term.text)) {
        return glsl_lookup("double", *slot);
    }
    made.givens.push_back(term);
    return format_text("rn_given{}", made.givens.size() - 1);
}

}  // namespace

FormulaShader generate_formula_shader(const PlanInputs& inputs, const MetricSpec& metric) {
    FormulaShader made;
    std::vector<Slots> terms;
    std::vector<std::string> stack;
    for (const Formula::Term& term : metric.derived.value().terms()) {
        std::array<std::string, 2> operands;
        for (int index = term.operands; index-- > 0; stack.pop_back())
            operands.at(index) = stack.back();
        const std::string value =
            term.operands == 0 ? spell_operand(inputs, term, made)
                               : fmt::format(fmt::runtime(spellings.at({term.text, term.operands})),
                                             operands[0], operands[1]);
        stack.push_back(format_text("term{}", terms.size()));
        terms.push_back({{"NAME", stack.back()}, {"VALUE", value}});
    }
    made.shader = shader_from_templates(
        {"sketch/passes/formula.comp"},
        {{"GIVENS", std::to_string(made.givens.size())},
         {"MEMBERS", flag(true)},
         {"SLOT", std::to_string(inputs.number_slots().of_metric(metric.name).value())},
         {"RESULT", stack.back()}},
        {{"TERM", terms}});
    return made;
}

}  // namespace runnel
