#pragma once

#include "runnel/ops/kernel/launch_tiles.hpp"
#include "runnel/ops/linalg/matmul.hpp"
#include "runnel/ops/linalg/matmul_tuning.hpp"

namespace runnel {

/// `result = alpha * (a @ b) + beta * result` over one batch axis, in buffers of one dtype,
/// whose elements are whole words.
struct MatmulJob {
    launch_tiles::Axes extent;
    launch_tiles::Operand a;
    launch_tiles::Operand b;
    launch_tiles::Operand result;
    double alpha;
    double beta;
    std::optional<MatmulTiles> tiles;
    /// Treat `a` as all ones, which sums `b`. Only the compute and dot forms support it.
    bool adds_up_b = false;

    DType dtype() const { return result.array.dtype(); }
};

/// Like `matmul_into`, but the tuned form uses these tiles in place of its own choice.
MatmulForm matmul_with_tiles(Device& device, const Array& result, const Array& a, const Array& b,
                             const MatmulOptions& options, const std::optional<MatmulTiles>& tiles);

/// The fastest form for products of this size.
MatmulForm fastest_form(const gl::Capabilities& device, DType dtype,
                        const launch_tiles::Axes& extent);

void run_matmul_job(Device& device, const MatmulJob& job, MatmulForm form);

}  // namespace runnel
