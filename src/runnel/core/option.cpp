#include "runnel/core/option.hpp"

#include <array>
#include <cmath>

#include "runnel/core/life_rule.hpp"
#include "runnel/core/named.hpp"
#include "runnel/core/option_values.hpp"

namespace runnel {
namespace {

bool is_list(OptionType type) {
    return type == OptionType::integers || type == OptionType::reals || type == OptionType::axes;
}

bool holds_integers(OptionType type) {
    return type == OptionType::integer || type == OptionType::integers ||
           type == OptionType::axis || type == OptionType::axes;
}

double check_number(const OptionSpec& spec, double value, Wording wording) {
    const std::string& name = spec.name;
    const bool has_fraction = holds_integers(spec.type) && value != std::trunc(value);
    const bool overflows = holds_integers(spec.type) && std::abs(value) > INT32_MAX;
    if (wording == Wording::op) {
        if (has_fraction || overflows)
            throw_input_error("'{}' takes whole numbers up to {}, not {}", name, INT32_MAX, value);
    } else if (!std::isfinite(value)) {
        throw_input_error("{} must be a finite number, not {}", name, value);
    } else if (has_fraction) {
        throw_input_error(
            "{} is an int and cannot be {}. To make it a float, give its default a decimal point "
            "or add type = \"float\" in sketch.toml",
            name, value);
    }
    if (spec.min && value < *spec.min)
        throw_input_error("{} is {}, and must be at least {}", name, value, *spec.min);
    if (spec.max && value > *spec.max)
        throw_input_error("{} is {}, and must be at most {}", name, value, *spec.max);
    if (overflows)
        throw_input_error("{} is {}, and its type holds at most {}", name, value, INT32_MAX);
    return value;
}

OptionValue check_text(const OptionSpec& spec, const std::string& text, Wording wording) {
    if (spec.type == OptionType::life_rule) return static_cast<double>(parse_life_rule(text));
    if (spec.type == OptionType::choice) {
        const std::string lower = lower_case(trim(text));
        for (size_t index = 0; index < spec.choices.size(); ++index) {
            if (lower_case(spec.choices[index]) == lower) return static_cast<double>(index);
        }
        if (wording == Wording::op) throw InputError(unknown(spec.name, lower, spec.choices));
        throw_input_error("{} cannot be '{}'; choose from {}", spec.name, text,
                          fmt::join(spec.choices, ", "));
    }
    if (spec.type != OptionType::text) {
        const uint64_t seed = parse_seed(text);
        if (spec.max && static_cast<double>(seed) > *spec.max)
            throw_input_error("'{}' is at most {}, not {}", spec.name, *spec.max, seed);
    }
    return text;
}

}  // namespace

OptionForm OptionSpec::form() const {
    if (type == OptionType::boolean) return OptionForm::flag;
    const bool is_numeric = type <= OptionType::real64 || type == OptionType::axis || is_list(type);
    if (!is_numeric) return OptionForm::text;
    // A number without a default is given as a list, which may be empty.
    return std::holds_alternative<double>(default_value) ? OptionForm::number : OptionForm::numbers;
}

OptionValue parse_option(const OptionSpec& spec, std::string_view text, Wording wording) {
    const std::string lower = lower_case(trim(text));
    switch (spec.form()) {
        case OptionForm::text: return std::string(text);
        case OptionForm::flag:
            if (lower == "true" || lower == "1" || lower == "on" || lower == "yes") return true;
            if (lower == "false" || lower == "0" || lower == "off" || lower == "no") return false;
            throw_input_error("{} must be true or false, not '{}'", spec.name, text);
        case OptionForm::number:
            if (wording == Wording::op) return parse_finite(text);
            if (const auto number = parse_number(lower)) return *number;
            throw_input_error("{} must be a number such as 12, 0.5 or 1e-3, not '{}'", spec.name,
                              text);
        case OptionForm::numbers: break;
    }
    const std::string list = replace_all(lower, "x", ",");
    std::vector<double> numbers;
    for (const std::string_view part : split(list, ',')) numbers.push_back(parse_finite(part));
    return numbers;
}

OptionValue check_option(const OptionSpec& spec, const OptionValue& given, Wording wording) {
    if (const auto* flag = std::get_if<bool>(&given)) return *flag ? 1.0 : 0.0;
    if (const auto* text = std::get_if<std::string>(&given))
        return check_text(spec, *text, wording);
    const auto* number = std::get_if<double>(&given);
    if (number != nullptr && spec.form() == OptionForm::text)
        return check_text(spec, format_text("{}", *number), wording);
    const auto numbers =
        number != nullptr ? std::vector{*number} : std::get<std::vector<double>>(given);
    if (!is_list(spec.type) && numbers.size() > 1)
        throw_input_error("'{}' takes one number, not {}", spec.name, numbers.size());
    for (const double value : numbers) check_number(spec, value, wording);
    return is_list(spec.type) || numbers.empty() ? OptionValue(numbers) : OptionValue(numbers[0]);
}

std::string format_option(const OptionSpec& spec, const OptionValue& checked) {
    if (const auto* text = std::get_if<std::string>(&checked)) return *text;
    if (const auto* numbers = std::get_if<std::vector<double>>(&checked))
        return format_text("{}", fmt::join(*numbers, ","));
    const double value = std::get<double>(checked);
    switch (spec.type) {
        case OptionType::life_rule: return format_life_rule(static_cast<int>(value));
        case OptionType::choice: return spec.choices.at(static_cast<size_t>(value));
        case OptionType::boolean: return value != 0 ? "true" : "false";
        default: return format_text("{}", value);
    }
}

TypedValue typed_value(const OptionSpec& spec, double checked) {
    if (spec.form() == OptionForm::flag) return checked != 0;
    if (spec.form() == OptionForm::text) return format_option(spec, checked);
    if (holds_integers(spec.type)) return static_cast<int64_t>(checked);
    return checked;
}

Options::Options(std::string_view op, const std::vector<OptionSpec>& specs,
                 const OptionValues& given) {
    for (const OptionSpec& spec : specs) values_[spec.name] = spec.default_value;
    for (const auto& [name, value] : given) {
        const OptionSpec* spec = find_named(specs, name);
        if (spec == nullptr)
            throw_input_error("{}: {}", op, unknown("option", name, names_of(specs)));
        // A number also stands for its digits, or for a list of one.
        const auto form = static_cast<size_t>(spec->form());
        const bool converts =
            std::holds_alternative<double>(value) && spec->form() != OptionForm::flag;
        if (value.index() != form && !converts) {
            constexpr std::array forms{"true or false", "a number", "text", "numbers"};
            throw_input_error("{}: the option '{}' takes {}", op, name, forms.at(form));
        }
        values_[name] = check_option(*spec, value, Wording::op);
    }
}

}  // namespace runnel
