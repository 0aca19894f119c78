#pragma once

#include <optional>

#include "runnel/compute/backend.hpp"
#include "runnel/compute/device.hpp"
#include "runnel/ops/expr/expression.hpp"

namespace runnel {

enum class MatmulForm {
    fragment,  ///< A 4x4 block per fragment, over packed textures. Only for real floats.
    compute,   ///< One thread per element.
    tiled,     ///< One thread per element, with tiles in shared memory.
    tuned,     ///< Many elements per thread, in registers.
    dot,       ///< Many threads per element, for long sums.
};

std::string_view name_of(MatmulForm form);

struct MatmulOptions {
    /// Swap the last two axes of that factor first. A vector is unaffected.
    bool transpose_a = false;
    bool transpose_b = false;
    double alpha = 1;
    /// The factor of `c`. If it is 0, the values of `c` are not read.
    double beta = 1;
    /// A term to add, with the shape of the result.
    std::optional<Array> c;
    Backend backend = Backend::automatic;
    /// Forces one form, in place of the back end's choice.
    std::optional<MatmulForm> form;
};

struct MatmulResult {
    Array array;
    MatmulForm form;
};

/// `alpha * (a @ b) + beta * c`, with NumPy's shapes and promotion. Integers wrap, and their alpha
/// and beta must be whole. A factor that is a view is read where it lies.
MatmulResult matmul(Device& device, const Expr& a, const Expr& b,
                    const MatmulOptions& options = {});

/// Like `matmul`, into a buffer of the result's shape and dtype. It may be `c`, but not a factor.
MatmulForm matmul_into(Device& device, const Array& result, const Array& a, const Array& b,
                       const MatmulOptions& options = {});

/// `result = alpha * (a @ b) + beta * result`, on views of one dtype that have at least two axes.
/// The factors' batch axes broadcast to the result's. The result may lie in a factor's buffer, but
/// must have no element in common with it. If beta is 0, the old values are not read.
MatmulForm matmul_into(Device& device, const StridedArray& result, const StridedArray& a,
                       const StridedArray& b, double alpha, double beta);

}  // namespace runnel
