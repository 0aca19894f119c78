#include "runnel/core/fail.hpp"
#include "runnel/ops/expr/expression_kernel.hpp"
#include "runnel/ops/factor/lu.hpp"
#include "runnel/ops/factor/triangles.hpp"

namespace runnel {
namespace factor {
namespace {

/// Solves by LU, or with `given` by that triangle alone. The right sides are placed after the
/// columns of their matrix, so that the elimination carries them along.
Array solve_system(Device& device, const std::string& function, const Expr& a, const Expr& b,
                   std::optional<Triangle> given) {
    const StackShape left = square_shape(function, a);
    const int64_t size = left.rows;
    const bool is_vector = b.shape().size() == 1;
    if (b.shape().empty() || b.shape()[b.shape().size() - (is_vector ? 1 : 2)] != size) {
        throw_input_error("{}: a is {} and b is {}; b needs as many rows as a", function,
                          describe(a.shape()), describe(b.shape()));
    }
    const Expr sides = is_vector ? b[{Ellipsis{}, NewAxis{}}] : b;
    const StackShape right = matrix_shape(function, sides);
    const Shape stack = broadcast_shapes(function, left.stack, right.stack);
    const int64_t count = element_count(stack);
    const DType dtype = promoted(working_dtype(a.dtype()), working_dtype(b.dtype()));

    // One matrix is factored only once, with the whole stack of right sides after it.
    const bool is_shared = left.count() == 1;
    const Matrices work = Matrices::by_columns(device, dtype, is_shared ? 1 : count, size,
                                               size + right.columns * (is_shared ? count : 1));
    const Matrices square = work.block(0, 0, size, size);
    Matrices solutions = work.block(0, size, size, right.columns);
    if (is_shared) solutions.matrix_stride = right.columns * work.column_stride;
    assign(device, square.strided(is_shared ? left.stack : stack), a);
    assign(device, solutions.strided(stack), sides);

    if (!given) eliminate(device, work, size, false);
    const std::string failure = function + ": Singular matrix";
    substitute(device,
               {.entries = square,
                .side = given.value_or(Triangle::upper),
                .use = Diagonal::divides,
                .failure = failure},
               work.from(0, size));
    const Expr x = solutions.values(stack);
    return evaluate(device, is_vector ? x[{Ellipsis{}, int64_t{0}}] : x);
}

/// determinant.glsl relies on the order.
enum class Part { value, sign, logarithm };

/// What the determinants of a stack are made from.
class Determinants {
public:
    Determinants(Device& device, std::string_view function, const Expr& a)
        : device_(device),
          shape_(square_shape(function, a)),
          work_(Matrices::by_columns(device, working_dtype(a.dtype()), shape_.count(), shape_.rows,
                                     shape_.rows)) {
        assign(device, work_.strided(shape_.stack), a);
        pivots_ = eliminate(device, work_, shape_.rows, false).array;
        diagonal_ = evaluate(device, work_.diagonal().values({work_.count}));
    }

    Array get(Part part) const {
        const DType dtype = work_.dtype();
        return ArrayKernel(device_, "ops/factor/determinant.glsl")
            .slot("PART", static_cast<int64_t>(part))
            .slot("COMPLEX", flag(is_complex(dtype)))
            .set("size", shape_.rows)
            .gather("diagonal", *diagonal_)
            .gather("pivots", *pivots_)
            .each(part == Part::logarithm ? real_dtype(dtype) : dtype, shape_.stack,
                  16 + 4 * shape_.rows);
    }

private:
    Device& device_;
    StackShape shape_;
    Matrices work_;
    std::optional<Array> pivots_;
    std::optional<Array> diagonal_;
};

}  // namespace
}  // namespace factor

Array solve(Device& device, const Expr& a, const Expr& b) {
    return factor::solve_system(device, "solve", a, b, std::nullopt);
}

Array solve_triangular(Device& device, const Expr& a, const Expr& b, Triangle triangle) {
    return factor::solve_system(device, "solve", a, b, triangle);
}

Array inv(Device& device, const Expr& a) {
    const int64_t size = factor::square_shape("inv", a).rows;
    const Expr identity =
        cast(factor::below_diagonal(size, size) == 0, factor::working_dtype(a.dtype()));
    return factor::solve_system(device, "inv", a, identity, std::nullopt);
}

Array det(Device& device, const Expr& a) {
    return factor::Determinants(device, "det", a).get(factor::Part::value);
}

SignAndLog slogdet(Device& device, const Expr& a) {
    const factor::Determinants determinants(device, "slogdet", a);
    return {determinants.get(factor::Part::sign), determinants.get(factor::Part::logarithm)};
}

}  // namespace runnel
