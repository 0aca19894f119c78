#include "runnel/ops/factor/matrices.hpp"

#include "runnel/core/fail.hpp"
#include "runnel/ops/expr/expression_node.hpp"
#include "runnel/ops/kernel/array_kernel.hpp"
#include "runnel/ops/linalg/matmul.hpp"

namespace runnel::factor {
namespace {

/// The factor as the matmul reads it, which takes a copy if it is conjugated.
StridedArray stored_factor(Device& device, const Matrices& factor) {
    const Shape stack{factor.count};
    if (!factor.conjugated) return factor.strided(stack);
    const Array copy = evaluate(device, call("conj", {factor.values(stack)}));
    return {copy, View::dense(copy.shape())};
}

}  // namespace

Matrices Matrices::by_columns(Device& device, DType dtype, int64_t count, int64_t rows,
                              int64_t columns) {
    // The tuned matmul loads four elements at once from columns that are aligned.
    const int64_t pitch = rows < 16 ? rows : round_up(rows, 4);
    const Shape shape{count, columns, pitch};
    require_indexable(shape);
    return {device.engine().allocate_pooled(dtype, shape),
            count,
            rows,
            columns,
            columns * pitch,
            1,
            pitch};
}

Matrices Matrices::of(const Array& array) {
    const auto [stack, rows, columns] = matrix_shape("a stack", array);
    return {array, element_count(stack), rows, columns, rows * columns, columns, 1};
}

int64_t Matrices::span() const {
    return (count - 1) * matrix_stride + (rows - 1) * row_stride + (columns - 1) * column_stride +
           1;
}

bool Matrices::fits_binding(const Device& device) const {
    return span() * size_of(dtype()) <= device.engine().window_bytes();
}

Matrices Matrices::block(int64_t row, int64_t column, int64_t height, int64_t width) const {
    Matrices part = *this;
    part.rows = height;
    part.columns = width;
    part.offset += row * row_stride + column * column_stride;
    return part;
}

Matrices Matrices::from(int64_t row, int64_t column) const {
    return block(row, column, rows - row, columns - column);
}

Matrices Matrices::transposed() const {
    Matrices swapped = *this;
    std::swap(swapped.rows, swapped.columns);
    std::swap(swapped.row_stride, swapped.column_stride);
    return swapped;
}

Matrices Matrices::conjugate() const {
    Matrices other = *this;
    other.conjugated = is_complex(dtype()) && !conjugated;
    return other;
}

Matrices Matrices::diagonal() const {
    Matrices column = block(0, 0, std::min(rows, columns), 1);
    column.row_stride += column_stride;
    return column;
}

StridedArray Matrices::strided(const Shape& stack) const {
    View view = View::dense(stack);
    for (int64_t& stride : view.strides) stride *= matrix_stride;
    view.shape.insert(view.shape.end(), {rows, columns});
    view.strides.insert(view.strides.end(), {row_stride, column_stride});
    view.offset = offset;
    return {array, view};
}

Expr Matrices::values(const Shape& stack) const {
    return Expr(view_node(Expr(array).node(), strided(stack).view, dtype()));
}

void multiply(Device& device, const Matrices& result, const Matrices& a, const Matrices& b,
              double alpha, double beta) {
    if (result.is_empty()) return;
    // The matmul's threads follow the rows of its result.
    if (result.row_stride < result.column_stride)
        return multiply(device, result.transposed(), b.transposed(), a.transposed(), alpha, beta);
    matmul_into(device, result.strided({result.count}), stored_factor(device, a),
                stored_factor(device, b), alpha, beta);
}

StackShape matrix_shape(std::string_view function, const Expr& a) {
    const Shape& shape = a.shape();
    if (shape.size() < 2) {
        throw_error<LinAlgError>("{}: a matrix needs at least two axes, and this array has {}",
                                 function, shape.size());
    }
    return {Shape(shape.begin(), shape.end() - 2), shape[shape.size() - 2], shape.back()};
}

StackShape square_shape(std::string_view function, const Expr& a) {
    StackShape shape = matrix_shape(function, a);
    if (shape.rows != shape.columns) {
        throw_error<LinAlgError>("{}: the matrix must be square, and is {}", function,
                                 describe(Shape{shape.rows, shape.columns}));
    }
    return shape;
}

DType working_dtype(DType dtype) {
    return is_inexact(dtype) ? dtype : DType::float64;
}

Expr below_diagonal(int64_t rows, int64_t columns) {
    return positions({{rows, columns}, {1, -1}});
}

}  // namespace runnel::factor
