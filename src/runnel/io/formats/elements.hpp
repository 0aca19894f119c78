#pragma once

#include <optional>
#include <string_view>

namespace runnel {

/// The atomic number for an element's symbol in any letter case, up to plutonium.
std::optional<int> atomic_number(std::string_view symbol);
/// The element's standard atomic weight, in daltons.
std::optional<double> atomic_weight(std::string_view symbol);

}  // namespace runnel
