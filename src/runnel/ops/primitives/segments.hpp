#pragma once

#include "runnel/core/reduction.hpp"
#include "runnel/ops/kernel/axis_view.hpp"

namespace runnel {

/// Reduces rows of varying lengths, in tiles of equal work; see ops/primitives/segments.glsl.
class Segments {
public:
    /// Row r has the terms from offsets[r] to offsets[r + 1]. `alarm` is the error for offsets or
    /// columns that are out of order or range, and for an integer result that does not fit.
    Segments(Device& device, Array offsets, int64_t terms, std::string alarm);

    /// Reduces the values of each row. An empty row gives 0.
    Array reduce(const Array& values, Reduction reduction, DType dtype) const;
    /// Each row's sum of values[i] * x[columns[i]], worked out in `dtype`.
    Array multiply(const Array& values, const Array& columns, const Array& x, DType dtype) const;

private:
    struct Work {
        Reduction reduction;
        DType accumulated;
        DType dtype;
    };

    ArrayKernel kernel(const char* path, const Work& work) const;
    Array run(ArrayKernel& tiles, const Work& work) const;

    Device& device_;
    Array offsets_;
    int64_t terms_;
    std::string alarm_;
    Array tile_rows_;
};

}  // namespace runnel
