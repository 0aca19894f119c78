#include "runnel/sketch/model/params.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "runnel/core/named.hpp"
#include "runnel/sketch/model/generated.hpp"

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
        return values_[name] = param.is_vector() ? value : checked(param, value);
    }

    const ParamValues& values() const { return values_; }

private:
    const Sketch& sketch_;
    ParamValues values_;
    std::set<std::string> started_;
};

/// The param of this name, if it is a vector or can be set.
const ParamSpec& require_settable(const Sketch& sketch, const std::string& name) {
    const ParamSpec* param = find_named(sketch.params, name);
    const MetricSpec* metric = find_named(sketch.metrics, name);
    if (param != nullptr && (param->is_vector() || !param->derived)) return *param;
    if (param == nullptr && metric == nullptr) {
        std::vector<std::string> known;
        for (const ParamSpec& other : sketch.params) {
            if (!is_internal(other)) known.push_back(other.name);
        }
        throw InputError(unknown("param", name, known));
    }
    if (param == nullptr && metric->is_time)
        throw_input_error("{} cannot be set: it follows from the steps", name);
    const std::optional<Formula>& formula = param != nullptr ? param->derived : metric->derived;
    if (!formula) throw_input_error("{} cannot be set: it is a metric, which is measured", name);
    throw_input_error("{} cannot be set: it follows from {}", name, formula->text());
}

constexpr int color_levels = 255;

/// The text of each component, from "1,0.5", "[1, 0.5]" or "#ff8800".
std::vector<std::string> component_texts(const ParamSpec& param, std::string_view given) {
    std::string_view text = trim(given);
    std::vector<std::string> parts;
    if (const auto channels = param.is_color ? parse_hex_color(text) : std::nullopt) {
        for (const double channel : *channels) parts.push_back(format_text("{}", channel));
    } else {
        if ((text.starts_with('[') && text.ends_with(']')) ||
            (text.starts_with('(') && text.ends_with(')')))
            text = text.substr(1, text.size() - 2);
        for (const std::string_view part : split(text, ',')) parts.emplace_back(trim(part));
    }
    const size_t count = param.components.size();
    if (param.is_color && count == 4 && parts.size() == 3) parts.emplace_back("1");
    if (parts.size() == count) return parts;
    throw_input_error("{} takes {}{} numbers with commas between them, not '{}'", param.name,
                      param.is_color ? "a colour such as #ff8800, or " : "", count, given);
}

}  // namespace

double parse_param(const ParamSpec& param, std::string_view text) {
    return checked(param, parse_option(param, text, Wording::param));
}

std::string glsl_type_of(const ParamSpec& param, bool in_doubles) {
    const auto type = static_cast<size_t>(
        in_doubles && param.type == OptionType::real ? OptionType::real64 : param.type);
    // In the order of OptionType.
    constexpr std::array types{"int", "float", "double", "bool", "int", "ivec2"};
    constexpr std::array vectors{"ivec", "vec", "dvec"};
    return param.is_vector() ? format_text("{}{}", vectors.at(type), param.components.size())
                             : types.at(type);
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

std::optional<std::vector<double>> parse_hex_color(std::string_view text) {
    if (!text.starts_with('#')) return std::nullopt;
    text.remove_prefix(1);
    const size_t digits = text.size() > 4 ? 2 : 1;
    if (text.size() != 3 * digits && text.size() != 4 * digits) return std::nullopt;
    std::vector<double> channels;
    for (; !text.empty(); text.remove_prefix(digits)) {
        unsigned level = 0;
        const char* end = text.data() + digits;
        if (std::from_chars(text.data(), end, level, 16).ptr != end) return std::nullopt;
        channels.push_back(static_cast<double>(digits == 1 ? 0x11 * level : level) / color_levels);
    }
    return channels;
}

std::vector<double> numbers_of(const ParamSpec& param, const ParamValues& params) {
    if (!param.is_vector()) return {params.at(param.name)};
    std::vector<double> numbers;
    numbers.reserve(param.components.size());
    for (const std::string& name : param.components) numbers.push_back(params.at(name));
    return numbers;
}

std::string format_param(const ParamSpec& param, const ParamValues& params) {
    if (!param.is_vector()) return format_option(param, params.at(param.name));
    const std::vector<double> numbers = numbers_of(param, params);
    if (param.is_color) {
        std::string hex = "#";
        for (const double channel : numbers)
            hex += format_text("{:02x}", std::lround(std::clamp(channel, 0.0, 1.0) * color_levels));
        if (parse_hex_color(hex) == numbers) return hex;
    }
    return format_option(param, numbers);
}

std::map<std::string, std::string> by_component(const Sketch& sketch,
                                                std::map<std::string, std::string> settings) {
    for (const ParamSpec& param : sketch.params) {
        if (!param.is_vector() || !settings.contains(param.name)) continue;
        const std::vector<std::string> parts = component_texts(param, settings.at(param.name));
        for (size_t at = 0; at < parts.size(); ++at)
            settings.emplace(param.components[at], parts[at]);
        settings.erase(param.name);
    }
    return settings;
}

double parse_setting(const Sketch& sketch, const std::string& name, std::string_view text) {
    const ParamSpec& param = require_settable(sketch, name);
    if (param.is_vector()) {
        throw_input_error("{} is a vector; name one of its components here, such as {}", name,
                          param.components[0]);
    }
    return parse_param(param, text);
}

ParamValues parse_settings(const Sketch& sketch, const std::map<std::string, std::string>& settings,
                           ParamValues chosen) {
    for (const auto& [name, text] : settings) chosen[name] = parse_setting(sketch, name, text);
    return chosen;
}

std::map<std::string, std::string> carry_settings(std::map<std::string, std::string> settings,
                                                  const Sketch& before, const Sketch& after) {
    settings = by_component(before, std::move(settings));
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
    if (condition.names().empty()) return requirement.message;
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
        const bool is_length = param.type <= OptionType::real64 && !param.is_vector() &&
                               listed("box box_y box_z", param.name);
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
