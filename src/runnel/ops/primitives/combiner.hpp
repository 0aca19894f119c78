#pragma once

#include "runnel/ops/kernel/array_kernel.hpp"

namespace runnel {

/// How a reduction's running states combine, and the types that they pass through. It fills the
/// slots of ops/primitives/combiner.glsl.
struct Combiner {
    /// Picks the working dtype that takes terms of `terms` to results of `result`. With `checked`,
    /// a sum of 32-bit integers that does not fit raises the alarm; any other integer wraps.
    Combiner(std::string combine, DType terms, DType result, bool checked = false);

    /// For a kernel that reads elements of `input`, and stores finished ones as `output`.
    void add_to(ArrayKernel& kernel, DType input, DType output) const;

    /// The dtype of an array of states. If they have places, those take an int32 array more.
    DType state_dtype() const { return is_scaled() ? DType::complex128 : working; }
    bool has_places() const { return name.starts_with("arg") || name == "user"; }
    /// True if a state is a measure and its unit.
    bool is_scaled() const {
        return name == "scaled_sum" || (name == "prod" && working == DType::float64);
    }

    /// "sum", "prod", "min", "max", "argmin", "argmax", "scaled_sum" (the root of a sum of
    /// squares) or "user".
    std::string name;
    bool is_checked;
    DType working;
};

/// The GLSL that converts `value` on the way from an element, through a state, to a result.
std::string conversion_glsl(DType from, DType to);

/// The dtype of NumPy's sums and products: a bool or an integer widens to 64 bits.
DType total_dtype(DType dtype);
/// The dtype of an op's sums. It is NumPy's, but that a 32-bit integer stays one, and is checked.
DType op_total_dtype(DType dtype);
/// The dtype of a mean: float64 for a bool or an integer.
DType mean_dtype(DType dtype);

/// How many elements a thread should read before it uses any, given each one's `work`.
int64_t batch_size(const Device& device, int64_t work);

}  // namespace runnel
