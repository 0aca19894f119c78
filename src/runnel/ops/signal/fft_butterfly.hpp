#pragma once

#include <string>
#include <vector>

#include "runnel/core/dtype.hpp"

namespace runnel {

/// The GLSL of a small Fourier transform, with no loops and no arrays.
struct Butterfly {
    /// An `inout` parameter for each point.
    std::string parameters;
    std::vector<std::string> statements;
};

/// `dtype` is complex. The code calls `times_minus_i` of ops/signal/roots.glsl.
Butterfly butterfly_of(int64_t points, DType dtype);

/// The GLSL for a constant in the precision of `dtype`. A double keeps every bit.
std::string real_constant(long double value, DType dtype);

}  // namespace runnel
