#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

// Parsers for the values of command-line options. Bad text throws an InputError that quotes it.

namespace runnel {

struct ImageSize {
    int width = 0;
    int height = 0;
};

/// Parses a whole number from `min` to INT32_MAX, in any notation: 1000000 or 1e6.
int64_t parse_count(std::string_view text, int64_t min);
double parse_finite(std::string_view text);
uint64_t parse_seed(std::string_view text);
/// Parses "WIDTHxHEIGHT".
ImageSize parse_image_size(std::string_view text, int max_side);
/// Splits at the first `=`; `form` shows the user what was expected.
std::pair<std::string, std::string> parse_assignment(std::string_view text, std::string_view form);

}  // namespace runnel
