#pragma once

#include <string>
#include <vector>

namespace runnel {

/// How many values become one, in a sketch's metric or in `reduce_by_key`.
enum class Reduction { sum, mean, min, max };

/// The names that users write, in the order of `Reduction`.
inline std::vector<std::string> reduction_names() {
    return {"sum", "mean", "min", "max"};
}

/// The COMBINE slot of compute/combine.glsl. A mean is a sum until its final division.
inline std::string combine_slot(Reduction reduction) {
    return reduction == Reduction::min ? "min" : reduction == Reduction::max ? "max" : "sum";
}

}  // namespace runnel
