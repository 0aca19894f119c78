#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

namespace runnel {

/// Reads "B3/S23" in any case and order, or the older "23/3". Bit n of the result is birth with n
/// neighbors, and bit 9 + n is survival.
int parse_life_rule(std::string_view text);
/// The width and height in a rule such as Golly's "B3/S23:T40,30"; nothing if it names no grid.
/// Refuses the other topologies.
std::optional<std::array<int64_t, 2>> life_rule_torus(std::string_view text);
std::string format_life_rule(int rule);
/// The birth and survival bits, each from bit 0.
std::array<int, 2> life_rule_masks(int rule);

}  // namespace runnel
