#include "runnel/ops/linalg/sparse.hpp"

#include <cmath>

#include "runnel/compute/engine.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/ops/expr/expression_node.hpp"
#include "runnel/ops/primitives/reduce_spec.hpp"
#include "runnel/ops/primitives/segments.hpp"

namespace runnel {
namespace {

constexpr int64_t iterations_between_looks = 8;
/// The solver gives up once this many restarts in a row fail to halve the residual.
constexpr int max_idle_restarts = 3;

Segments rows_of(Device& device, std::string_view op, const SparseMatrix& matrix) {
    if (matrix.offsets.dtype() != DType::int32 || matrix.columns.dtype() != DType::int32 ||
        matrix.offsets.size() == 0 || matrix.columns.size() != matrix.values.size()) {
        throw_input_error(
            "{}: a sparse matrix has int32 offsets, and an int32 column for each value", op);
    }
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
    return is_integer(dtype) ? DType::float64 : dtype;
}

class Solver {
public:
    Solver(Device& device, const SparseMatrix& matrix, const Array& b, DType dtype)
        : device_(device),
          dtype_(dtype),
          rows_(rows_of(device, "cg", matrix)),
          columns_(matrix.columns),
          values_(as_dtype(device, matrix.values, dtype)),
          b_(b.reshaped({b.size()})),
          inverse_diagonal_(ArrayKernel(device, "ops/linalg/inverse_diagonal.glsl")
                                .gather("offsets", matrix.offsets)
                                .gather("columns", columns_)
                                .gather("values", values_)
                                .each(dtype, {b.size()}, 8)) {}

    CgResult solve(double tolerance, int64_t max_iterations) {
        CgResult result{device_.engine().allocate_pooled(dtype_, b_.shape())};
        fill_with_zeros(result.x);
        const double b_norm = norm_of(b_);
        if (!std::isfinite(b_norm))
            throw_input_error("cg: b has a NaN or an infinity, or its norm overflows");
        double best = HUGE_VAL;
        // The recurrence's residual drifts, so each round restarts from the true residual.
        for (int idle = 0; b_norm > 0;) {
            const Array residual = compute(b_ - times(result.x, DType::float64));
            result.residual = norm_of(residual) / b_norm;
            idle = result.residual < 0.5 * best ? 0 : idle + 1;
            best = std::min(best, result.residual);
            if (result.residual <= tolerance) break;
            if (!std::isfinite(result.residual)) {
                result.failure = format_text(
                    "the matrix is not positive definite, or not finite, or x is too large for {}",
                    name_of(dtype_));
            } else if (indefinite_) {
                result.failure = "the matrix is not positive definite, or not finite";
            } else if (result.iterations >= max_iterations) {
                result.failure = "it reached the most iterations; is the matrix symmetric?";
            } else if (idle >= max_idle_restarts) {
                result.failure = format_text("{} cannot hold a better solution", name_of(dtype_));
            }
            if (!result.failure.empty()) break;
            // Scale the residual to a norm of 1, so that no product leaves the range of floats.
            const double scale = result.residual * b_norm;
            const Array step =
                iterate(compute(cast(residual / scale, dtype_)), 0.5 * tolerance / result.residual,
                        max_iterations, result.iterations);
            result.x = compute(cast(result.x + cast(step, DType::float64) * scale, dtype_));
        }
        return result;
    }

private:
    Array compute(const Expr& expression) const { return evaluate(device_, expression); }
    Array times(const Array& x, DType dtype) const {
        return rows_.multiply(values_, columns_, x, dtype);
    }

    Array inner(const Array& a, const Array& b) const {
        return reduce_lines(device_, "cg", {.x = a, .term = "product", .y = b}, {1, a.size(), 1},
                            DType::float64);
    }
    double value_of(const Array& scalar) const {
        return download(device_, scalar).values<double>()[0];
    }
    double norm_of(const Array& vector) const {
        return value_of(
            reduce_lines(device_, "cg", norm_terms(vector), {1, vector.size(), 1}, DType::float64));
    }

    /// A ratio that stays 0 once the solution is exact.
    Expr ratio(const Array& above, const Array& below) const {
        return cast(where(below > 0, above / below, 0), dtype_);
    }

    Array iterate(Array r, double wanted, int64_t max_iterations, int64_t& iterations) {
        Array x = compute(r * 0);
        Array p = compute(r * inverse_diagonal_);
        Array rz = inner(r, p);
        while (iterations < max_iterations) {
            const Array q = times(p, dtype_);
            const Array curvature = inner(p, q);
            x = compute(x + ratio(rz, curvature) * p);
            r = compute(r - ratio(rz, curvature) * q);
            const Array z = compute(r * inverse_diagonal_);
            const Array next_rz = inner(r, z);
            // A step with no curvature changes nothing, and stays the same until it is seen.
            p = compute(where(curvature > 0, z + ratio(next_rz, rz) * p, p));
            rz = next_rz;
            if (++iterations % iterations_between_looks != 0) continue;
            if (!(norm_of(r) > wanted)) break;
            indefinite_ = !(value_of(curvature) > 0);
            if (indefinite_) break;
        }
        return x;
    }

    Device& device_;
    DType dtype_;
    Segments rows_;
    Array columns_;
    Array values_;
    Array b_;
    Array inverse_diagonal_;
    bool indefinite_ = false;
};

}  // namespace

SparseMatrix upload(Device& device, const HostSparse& matrix) {
    return {matrix.column_count, upload(device, matrix.offsets), upload(device, matrix.columns),
            upload(device, matrix.values)};
}

Array spmv(Device& device, const SparseMatrix& matrix, const Array& x) {
    const DType dtype = checked_dtype("spmv", matrix, x, matrix.column_count);
    const auto factor = [&](const Array& array) {
        return dtype == DType::complex64 ? as_dtype(device, array, dtype) : array;
    };
    const Array y = rows_of(device, "spmv", matrix)
                        .multiply(factor(matrix.values), matrix.columns, factor(x), dtype);
    return x.shape().size() == 2 ? y.reshaped({y.size(), 1}) : y;
}

CgResult cg(Device& device, const SparseMatrix& matrix, const Array& b, const CgOptions& options) {
    const int64_t rows = matrix.offsets.size() - 1;
    if (rows != matrix.column_count)
        throw_input_error("cg: the matrix is {}x{}, not square", rows, matrix.column_count);
    if (!(options.tolerance > 0))
        throw_input_error("cg: the tolerance must be above 0, not {}", options.tolerance);
    const DType dtype = checked_dtype("cg", matrix, b, rows);
    if (dtype == DType::complex64) throw_input_error("cg: it takes real numbers, not complex64");
    CgResult result =
        Solver(device, matrix, b, dtype)
            .solve(options.tolerance,
                   options.max_iterations.value_or(std::max<int64_t>(100, 10 * rows)));
    result.x = result.x.reshaped(b.shape());
    return result;
}

}  // namespace runnel
