#include "runnel/ops/linalg/sparse.hpp"

#include <cmath>

#include "runnel/compute/engine.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/ops/expr/expression.hpp"
#include "runnel/ops/linalg/conjugate_gradients.hpp"
#include "runnel/ops/primitives/checked_cast.hpp"
#include "runnel/ops/primitives/segments.hpp"

namespace runnel {
namespace {

constexpr int64_t iterations_per_check = 8;
/// The solver gives up once this many restarts in a row fail to halve the residual.
constexpr int max_idle_restarts = 3;

SparseMatrix with_int32_indices(Device& device, std::string_view op, const SparseMatrix& matrix) {
    if (!is_integer(matrix.offsets.dtype()) || !is_integer(matrix.columns.dtype()) ||
        matrix.offsets.size() == 0 || matrix.columns.size() != matrix.values.size()) {
        throw_input_error(
            "{}: a sparse matrix has integer offsets, and an integer column for each value", op);
    }
    const auto narrowed = [&](const Array& indices, const char* name) {
        return checked_cast(device, indices, DType::int32,
                            format_text("{}: the matrix's {}", op, name));
    };
    return {matrix.column_count, narrowed(matrix.offsets, "offsets"),
            narrowed(matrix.columns, "columns"), matrix.values};
}

Segments rows_of(Device& device, std::string_view op, const SparseMatrix& matrix) {
    return {device, matrix.offsets, matrix.values.size(),
            format_text("{}: the matrix's offsets or columns are out of order or range", op)};
}

DType checked_dtype(std::string_view op, const SparseMatrix& matrix, const Array& vector,
                    int64_t length) {
    if (vector.shape() != Shape{length} && vector.shape() != Shape{length, 1}) {
        throw_input_error("{}: the matrix is {}x{} and the vector {}; it needs {} elements", op,
                          matrix.offsets.size() - 1, matrix.column_count, describe(vector.shape()),
                          length);
    }
    const DType dtype = promoted(matrix.values.dtype(), vector.dtype());
    return is_inexact(dtype) ? dtype : DType::float64;
}

CgResult solve_with_restarts(Device& device, const SparseMatrix& matrix, const Array& b,
                             DType dtype, double tolerance, int64_t max_iterations) {
    const Segments rows = rows_of(device, "cg", matrix);
    const Array values = as_dtype(device, matrix.values, dtype);
    const LinearOperator product{
        [&](const Array& x) { return rows.multiply(values, matrix.columns, x, dtype); },
        ArrayKernel(device, "ops/linalg/inverse_diagonal.glsl")
            .gather("offsets", matrix.offsets)
            .gather("columns", matrix.columns)
            .gather("values", values)
            .each(dtype, b.shape(), 8)};

    CgResult result{device.engine().allocate_pooled(dtype, b.shape())};
    fill_with_zeros(result.x);
    const double b_norm = norm_on_host(device, b);
    if (!std::isfinite(b_norm))
        throw_input_error("cg: b has a NaN or an infinity, or its norm overflows");
    double best = HUGE_VAL;
    bool indefinite = false;
    // The recurrence's residual drifts, so each round restarts from the true residual.
    for (int idle = 0; b_norm > 0;) {
        const Array residual =
            evaluate(device, b - rows.multiply(values, matrix.columns, result.x, DType::float64));
        result.residual = norm_on_host(device, residual) / b_norm;
        idle = result.residual < 0.5 * best ? 0 : idle + 1;
        best = std::min(best, result.residual);
        if (result.residual <= tolerance) break;
        if (!std::isfinite(result.residual)) {
            result.failure = format_text(
                "the matrix is not positive definite, or not finite, or x is too large for {}",
                name_of(dtype));
        } else if (indefinite) {
            result.failure = "the matrix is not positive definite, or not finite";
        } else if (result.iterations >= max_iterations) {
            result.failure = "it reached the most iterations; is the matrix symmetric?";
        } else if (idle >= max_idle_restarts) {
            result.failure = format_text("{} cannot hold a better solution", name_of(dtype));
        }
        if (!result.failure.empty()) break;
        const double scale = result.residual * b_norm;
        const CgSteps steps =
            conjugate_gradients(device, product, evaluate(device, cast(residual / scale, dtype)),
                                {0.5 * tolerance / result.residual,
                                 max_iterations - result.iterations, iterations_per_check});
        result.x = evaluate(device, cast(result.x + cast(steps.x, DType::float64) * scale, dtype));
        result.iterations += steps.iterations;
        indefinite = steps.indefinite;
    }
    return result;
}

}  // namespace

SparseMatrix upload(Device& device, const HostSparse& matrix) {
    return {matrix.column_count, upload(device, matrix.offsets), upload(device, matrix.columns),
            upload(device, matrix.values)};
}

Array spmv(Device& device, const SparseMatrix& matrix, const Array& x) {
    const DType dtype = checked_dtype("spmv", matrix, x, matrix.column_count);
    const SparseMatrix indexed = with_int32_indices(device, "spmv", matrix);
    const Array y =
        rows_of(device, "spmv", indexed).multiply(matrix.values, indexed.columns, x, dtype);
    return x.shape().size() == 2 ? y.reshaped({y.size(), 1}) : y;
}

CgResult cg(Device& device, const SparseMatrix& matrix, const Array& b, const CgOptions& options) {
    const int64_t rows = matrix.offsets.size() - 1;
    if (rows != matrix.column_count)
        throw_input_error("cg: the matrix is {}x{}, not square", rows, matrix.column_count);
    if (!(options.tolerance > 0))
        throw_input_error("cg: the tolerance must be above 0, not {}", options.tolerance);
    const DType dtype = checked_dtype("cg", matrix, b, rows);
    if (is_complex(dtype))
        throw_error<TypeError>("cg: it takes real numbers, not {}", name_of(dtype));
    CgResult result = solve_with_restarts(
        device, with_int32_indices(device, "cg", matrix),
        as_dtype(device, b, dtype).reshaped({b.size()}), dtype, options.tolerance,
        options.max_iterations.value_or(std::max<int64_t>(100, 10 * rows)));
    result.x = result.x.reshaped(b.shape());
    return result;
}

}  // namespace runnel
