#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

// The values of options, as typed. Bad text is an InputError that quotes it.

namespace runnel {

struct ImageSize {
    int width = 0;
    int height = 0;
};

/// A whole number that a GLSL int can hold, in any notation: 1000000 or 1e6.
int64_t parse_count(std::string_view text, int64_t least);
double parse_finite(std::string_view text);
uint64_t parse_seed(std::string_view text);
/// WxH.
ImageSize parse_image_size(std::string_view text, int largest_side);
/// Splits at the first `=`; `form` shows the user what was expected.
std::pair<std::string, std::string> parse_assignment(std::string_view text, std::string_view form);

}  // namespace runnel
