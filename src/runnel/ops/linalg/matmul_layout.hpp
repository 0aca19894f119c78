#pragma once

#include "runnel/ops/expr/view.hpp"
#include "runnel/ops/kernel/launch_tiles.hpp"

namespace runnel {

/// The shape of NumPy's matmul. Throws an InputError if the shapes cannot be multiplied.
Shape matmul_shape(const Shape& a, bool transpose_a, const Shape& b, bool transpose_b);

/// One broadcast axis in front of the matrices, with the strides of the three arrays along it.
struct BatchAxis {
    int64_t length = 1;
    int64_t a_stride = 0;
    int64_t b_stride = 0;
    int64_t result_stride = 0;
};

/// A product of stacks of matrices, reduced to the fewest axes. Axes of length 1 have stride 0.
struct MatmulLayout {
    /// The size of one job. Its batch is the longest batch axis.
    launch_tiles::Axes extent;
    launch_tiles::Axes a_stride;
    launch_tiles::Axes b_stride;
    launch_tiles::Axes result_stride;
    /// The other batch axes. The host loops over these, with a job for each index.
    std::vector<BatchAxis> outer_axes;
};

/// Each view has at least two axes, and the factors' batch axes broadcast to the result's.
MatmulLayout lay_out_matmul(const View& result, const View& a, const View& b);

}  // namespace runnel
