#pragma once

#include "runnel/compute/engine.hpp"
#include "runnel/ops/expr/expression.hpp"

namespace runnel::factor {

/// A view of a stack of matrices in a buffer. No stride is negative.
struct Matrices {
    Array array;
    int64_t count;
    int64_t rows;
    int64_t columns;
    int64_t matrix_stride;
    int64_t row_stride;
    int64_t column_stride;
    int64_t offset = 0;
    /// Reading gives the conjugates of what is stored. Such a view is never written.
    bool conjugated = false;

    /// New matrices whose columns are contiguous, as the panel kernels want them.
    static Matrices by_columns(Device& device, DType dtype, int64_t count, int64_t rows,
                               int64_t columns);
    /// The last two axes of an array, whose others count the matrices.
    static Matrices of(const Array& array);

    DType dtype() const { return array.dtype(); }
    bool is_empty() const { return count == 0 || rows == 0 || columns == 0; }
    /// The elements from its first to its last.
    int64_t span() const;
    bool fits_binding(const Device& device) const;

    Matrices block(int64_t row, int64_t column, int64_t height, int64_t width) const;
    /// The block from this row and column to the ends.
    Matrices from(int64_t row, int64_t column) const;
    Matrices transposed() const;
    Matrices conjugate() const;
    Matrices adjoint() const { return transposed().conjugate(); }
    /// The diagonal, as one column.
    Matrices diagonal() const;

    /// The stored elements, with `stack` as the leading axes.
    StridedArray strided(const Shape& stack) const;
    Expr values(const Shape& stack) const;
};

/// `result = alpha * (a @ b) + beta * result`. The result may not overlap a factor.
void multiply(Device& device, const Matrices& result, const Matrices& a, const Matrices& b,
              double alpha, double beta);

/// The axes of an argument that is a stack of matrices.
struct StackShape {
    Shape stack;
    int64_t rows;
    int64_t columns;

    int64_t count() const { return element_count(stack); }
};
/// These throw a LinAlgError whose message starts with `function`.
StackShape matrix_shape(std::string_view function, const Expr& a);
StackShape square_shape(std::string_view function, const Expr& a);

/// The dtype that an argument is factored in.
DType working_dtype(DType dtype);

/// Each element's row minus its column, in a matrix of this size.
Expr below_diagonal(int64_t rows, int64_t columns);

}  // namespace runnel::factor
