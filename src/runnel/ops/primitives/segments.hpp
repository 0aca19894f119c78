#pragma once

#include "runnel/core/reduction.hpp"
#include "runnel/ops/kernel/axis_view.hpp"
#include "runnel/ops/primitives/combiner.hpp"

namespace runnel {

/// Reduces rows of varying lengths, in tiles of equal work; see ops/primitives/segments.glsl.
class Segments {
public:
    /// Row r has the terms from offsets[r] to offsets[r + 1]. `alarm` is the error for offsets or
    /// columns that are out of order or range, and for a sum of 32-bit integers that does not fit.
    /// It may be empty if none of these can happen.
    Segments(Device& device, Array offsets, int64_t terms, std::string alarm);

    /// Reduces the values of each row. An empty row gives 0.
    Array reduce(const Array& values, Reduction reduction, DType dtype) const;
    /// The same for any combiner whose states have no places.
    Array reduce(const Array& values, const Combiner& combiner, DType dtype) const;
    /// Each row's sum of values[i] * x[columns[i]], worked out in `dtype`, which is inexact.
    Array multiply(const Array& values, const Array& columns, const Array& x, DType dtype) const;

private:
    struct Work {
        Combiner combiner;
        DType dtype;
        Array values;
        bool averaged = false;
        /// The columns and the vector of a sparse product.
        std::optional<std::pair<Array, Array>> factors;
    };

    Array find_tiles(int64_t per_thread) const;
    Array run(const Work& work) const;

    Device& device_;
    Array offsets_;
    int64_t terms_;
    std::string alarm_;
    Array tile_rows_;
};

}  // namespace runnel
