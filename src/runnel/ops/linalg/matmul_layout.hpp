#pragma once

#include "runnel/ops/kernel/launch_tiles.hpp"

namespace runnel {

/// One broadcast axis in front of the matrices, with the strides of the three arrays along it.
struct BatchAxis {
    int64_t length = 1;
    int64_t a_stride = 0;
    int64_t b_stride = 0;
    int64_t result_stride = 0;
};

/// NumPy's matmul of two shapes, reduced to strides.
struct MatmulLayout {
    Shape result_shape;
    /// The size of one job. Its batch is the longest batch axis.
    launch_tiles::Axes extent;
    launch_tiles::Axes a_stride;
    launch_tiles::Axes b_stride;
    launch_tiles::Axes result_stride;
    /// The other batch axes. The host loops over these, with a job for each index.
    std::vector<BatchAxis> outer_axes;
};

/// Throws an InputError if the shapes cannot be multiplied.
MatmulLayout lay_out_matmul(const Shape& a, bool transpose_a, const Shape& b, bool transpose_b);

}  // namespace runnel
