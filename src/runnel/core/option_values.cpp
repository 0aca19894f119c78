#include "runnel/core/option_values.hpp"

#include <charconv>
#include <cmath>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"

namespace runnel {

int64_t parse_count(std::string_view text, int64_t min) {
    if (const auto count = as_integer(parse_number(trim(text)), min, INT32_MAX)) return *count;
    throw_input_error("'{}' is not a whole number from {} to {}", text, min, INT32_MAX);
}

double parse_finite(std::string_view text) {
    const std::optional<double> number = parse_number(trim(text));
    if (!number || !std::isfinite(*number)) {
        throw_input_error("'{}' is not a number such as 2, -0.5 or 1e-3", text);
    }
    return *number;
}

uint64_t parse_seed(std::string_view text) {
    uint64_t seed = 0;
    const char* end = text.data() + text.size();
    const auto result = std::from_chars(text.data(), end, seed);
    if (result.ec != std::errc() || result.ptr != end) {
        throw_input_error("'{}' is not a whole number from 0 to {}, in digits", text, UINT64_MAX);
    }
    return seed;
}

ImageSize parse_image_size(std::string_view text, int max_side) {
    const std::string lower = lower_case(text);
    const std::vector<std::string_view> sides = split(lower, 'x');
    const auto width = as_integer(parse_number(trim(sides.front())), 1, max_side);
    const auto height = as_integer(parse_number(trim(sides.back())), 1, max_side);
    if (sides.size() != 2 || !width || !height) {
        throw_input_error("'{}' is not a size such as 1920x1080, with sides from 1 to {}", text,
                          max_side);
    }
    return {static_cast<int>(*width), static_cast<int>(*height)};
}

std::pair<std::string, std::string> parse_assignment(std::string_view text, std::string_view form) {
    const size_t equals = text.find('=');
    if (equals == std::string_view::npos || equals == 0 || equals + 1 == text.size()) {
        throw_input_error("'{}' is not of the form {}", text, form);
    }
    return {std::string(trim(text.substr(0, equals))), std::string(text.substr(equals + 1))};
}

}  // namespace runnel
