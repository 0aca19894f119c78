#include "runnel/registry/op_declarations.hpp"

#include <algorithm>
#include <cmath>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"

namespace runnel {

bool flag_of(const OptionValues& options, const std::string& name) {
    return std::get<bool>(options.at(name));
}

std::optional<double> number_of(const OptionValues& options, const std::string& name) {
    if (const auto* lone = std::get_if<double>(&options.at(name))) return *lone;
    const auto& numbers = std::get<std::vector<double>>(options.at(name));
    if (numbers.size() > 1)
        throw_input_error("'{}' takes one number, not {}", name, numbers.size());
    return numbers.empty() ? std::nullopt : std::optional(numbers[0]);
}

std::vector<int> whole_numbers_of(const OptionValues& options, const std::string& name) {
    const OptionValue& value = options.at(name);
    const auto* lone = std::get_if<double>(&value);
    std::vector<int> numbers;
    for (const double number :
         lone != nullptr ? std::vector{*lone} : std::get<std::vector<double>>(value)) {
        if (number != std::trunc(number) || std::abs(number) > INT32_MAX) {
            throw_input_error("'{}' takes whole numbers up to {}, not {}", name, INT32_MAX, number);
        }
        numbers.push_back(static_cast<int>(number));
    }
    return numbers;
}

std::optional<int> whole_number_of(const OptionValues& options, const std::string& name) {
    if (!number_of(options, name)) return std::nullopt;
    return whole_numbers_of(options, name)[0];
}

size_t choice_of(const OptionValues& options, const std::string& name,
                 const std::vector<std::string>& choices) {
    const std::string text = lower_case(std::get<std::string>(options.at(name)));
    const auto found = std::ranges::find(choices, text);
    if (found == choices.end())
        throw_input_error("unknown {} '{}'; {}", name, text, suggest(text, choices));
    return found - choices.begin();
}

}  // namespace runnel
