#pragma once

#include "runnel/core/dtype.hpp"

namespace runnel {

/// Refuses to convert values whose largest magnitude is `largest` if all would be lost in `dtype`.
/// Some small values among others only round, as the tails of a Gaussian do.
void refuse_if_vanishing(double largest, DType dtype, std::string_view what = "value");

}  // namespace runnel
