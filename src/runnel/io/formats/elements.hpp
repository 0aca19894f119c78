#pragma once

#include <optional>
#include <string_view>

namespace runnel {

/// For the symbol of an element up to plutonium, in any letter case.
std::optional<int> atomic_number(std::string_view symbol);
/// The same, in daltons.
std::optional<double> atomic_weight(std::string_view symbol);

}  // namespace runnel
