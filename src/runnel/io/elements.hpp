#pragma once

#include <optional>
#include <string_view>

namespace runnel {

/// In daltons, for the symbol of an element up to plutonium in any letter case.
std::optional<double> atomic_weight(std::string_view symbol);

}  // namespace runnel
