#include "runnel/sketch/model/params.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "runnel/core/named.hpp"

namespace runnel {
namespace {

double checked(const ParamSpec& param, const OptionValue& value) {
    return std::get<double>(check_option(param, value, Wording::param));
}

class Resolver {
public:
    Resolver(const Sketch& sketch, ParamValues chosen)
        : sketch_(sketch), values_(std::move(chosen)) {}

    double value_of(const std::string& name) {
        if (const auto known = values_.find(name); known != values_.end()) return known->second;
        const ParamSpec& param = require_named(sketch_.params, name, "param");
        const std::optional<Formula>& formula =
            param.derived ? param.derived : param.default_formula;
        if (!formula) return values_[name] = param.default_number();
        if (!started_.insert(name).second) {
            throw_input_error(param.origin, "the param '{}' depends on itself", name);
        }
        const double value =
            formula->evaluate([&](const std::string& other) { return value_of(other); });
        return values_[name] = checked(param, value);
    }

    const ParamValues& values() const { return values_; }

private:
    const Sketch& sketch_;
    ParamValues values_;
    std::set<std::string> started_;
};

}  // namespace

double parse_param(const ParamSpec& param, std::string_view text) {
    return checked(param, parse_option(param, text, Wording::param));
}

std::string glsl_type_of(const ParamSpec& param) {
    // In the order of OptionType.
    constexpr std::array types{"int", "float", "double", "bool", "int", "ivec2"};
    return types.at(static_cast<size_t>(param.type));
}

std::string choice_constant(const ParamSpec& param, const std::string& choice) {
    return replace_all(replace_all(param.name + "_" + choice, "-", "_"), " ", "_");
}

void require_float(const std::string& name, double value, std::string_view use) {
    using Limits = std::numeric_limits<float>;
    const bool overflows = std::abs(value) > Limits::max();
    if (!overflows && (value == 0 || std::abs(value) >= Limits::min())) return;
    throw_input_error(
        "{} is {}, but {} as a float, which holds at {} {:.3g}. Change the units, or use double "
        "fields",
        name, value, use, overflows ? "most" : "least", overflows ? Limits::max() : Limits::min());
}

double parse_setting(const Sketch& sketch, const std::string& name, std::string_view text) {
    const ParamSpec& param = require_named(sketch.params, name, "param");
    if (param.derived) {
        throw_input_error("{} cannot be set: it follows from {}", name, param.derived->text());
    }
    return parse_param(param, text);
}

std::map<std::string, std::string> carry_settings(std::map<std::string, std::string> settings,
                                                  const Sketch& before, const Sketch& after) {
    std::erase_if(settings, [&](const auto& setting) {
        const auto& [name, text] = setting;
        const auto default_in = [name = name](const Sketch& sketch) {
            const ParamSpec& param = require_named(sketch.params, name, "param");
            return param.default_formula ? param.default_formula->text()
                                         : format_option(param, param.default_value);
        };
        try {
            parse_setting(after, name, text);
            return default_in(before) != default_in(after);
        } catch (const InputError&) {
            return true;
        }
    });
    return settings;
}

double default_of(const ParamSpec& param, const ParamValues& params) {
    return param.default_formula ? evaluate(*param.default_formula, params)
                                 : param.default_number();
}

std::optional<std::string> problem_with(const Requirement& requirement, const Sketch& sketch,
                                        const Formula::Lookup& value_of) {
    const Formula& condition = requirement.condition;
    if (condition.evaluate(value_of) != 0) return std::nullopt;
    std::vector<std::string> values;
    for (const std::string& name : condition.names()) {
        const ParamSpec* param = find_named(sketch.params, name);
        const bool is_computed = param == nullptr || param->derived || param->default_formula;
        values.push_back(name + " = " +
                         (is_computed ? format_text("{:.8g}", value_of(name))
                                      : format_option(*param, value_of(name))));
    }
    return format_text("{} (it needs {}, and here {})", requirement.message, condition.text(),
                       fmt::join(values, ", "));
}

ParamValues resolve_params(const Sketch& sketch, const ParamValues& chosen) {
    Resolver resolver(sketch, chosen);
    for (const Requirement& requirement : sketch.requirements) {
        if (requirement.names_metrics) continue;
        const auto problem = problem_with(
            requirement, sketch, [&](const auto& name) { return resolver.value_of(name); });
        if (problem) throw InputError(*problem);
    }
    for (const ParamSpec& param : sketch.params) resolver.value_of(param.name);
    return resolver.values();
}

std::map<std::string, std::string> params_for_files(const Sketch& sketch,
                                                    const ParamValues& params) {
    std::map<std::string, std::string> texts;
    for (const ParamSpec& param : sketch.params) {
        const bool is_length =
            param.type <= OptionType::real64 && listed("box box_y box_z", param.name);
        if (is_length || param.type == OptionType::life_rule) {
            texts[param.name] = format_option(param, params.at(param.name));
        }
    }
    return texts;
}

double evaluate(const Formula& formula, const ParamValues& params) {
    return formula.evaluate([&](const std::string& name) { return params.at(name); });
}

int64_t evaluate_count(const Formula& formula, const ParamValues& params, int64_t max_count,
                       const Origin& origin, std::string_view what) {
    const double value = evaluate(formula, params);
    if (value != std::trunc(value) || value < 0 || value > static_cast<double>(max_count)) {
        const std::string source = formula.names().empty() ? "" : " (" + formula.text() + ")";
        throw_input_error(origin, "{}{} is {}; it must be a whole number from 0 to {}", what,
                          source, value, max_count);
    }
    return static_cast<int64_t>(value);
}

}  // namespace runnel
