#pragma once

#include <array>
#include <string>

namespace runnel {

/// Reads "B3/S23" in any case and order, or the older "23/3". Bit n of the result is birth with n
/// neighbours, and bit 9 + n is survival.
int parse_life_rule(std::string_view text);
std::string format_life_rule(int rule);
/// The birth and survival bits, each from bit 0.
std::array<int, 2> life_rule_masks(int rule);

}  // namespace runnel
