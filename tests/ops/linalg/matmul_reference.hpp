#pragma once

#include <cmath>

#include "runnel/core/format.hpp"
#include "runnel/core/host_array.hpp"
#include "runnel/ops/linalg/matmul.hpp"

namespace runnel::test {

/// NumPy's matmul in float64, by the definition, sharing no code with the op.
class MatmulReference {
public:
    MatmulReference(const HostArray& a, const HostArray& b, const MatmulOptions& options,
                    const std::optional<HostArray>& c) {
        const size_t rank = std::max({a.shape().size(), b.shape().size(), size_t{2}});
        const Stack left(a, rank, a.shape().size() > 1 && options.transpose_a);
        const Stack right(b, rank, b.shape().size() == 1 || options.transpose_b);
        for (size_t axis = 0; axis + 2 < rank; ++axis) {
            shape_.push_back(left.shape[axis] == 1 ? right.shape[axis] : left.shape[axis]);
        }
        for (int64_t batch = 0; batch < element_count(shape_); ++batch) {
            append_product(left.matrix(batch, shape_), right.matrix(batch, shape_), options.alpha);
        }
        if (a.shape().size() > 1) shape_.push_back(left.matrix(0, {}).rows);
        if (b.shape().size() > 1) shape_.push_back(right.matrix(0, {}).columns);
        if (c && options.beta != 0) add(convert(*c, DType::float64), options.beta);
    }

    const Shape& shape() const { return shape_; }

    /// "none", or the first element that is off by more than a few roundings of its terms.
    std::string first_mismatch(const HostArray& result) const {
        return result.dtype() == DType::float32 ? first_mismatch(result.values<float>())
                                                : first_mismatch(result.values<double>());
    }

private:
    struct Matrix {
        const double* values;
        int64_t rows;
        int64_t columns;
        int64_t row_step;
        int64_t column_step;

        double at(int64_t row, int64_t column) const {
            return values[row * row_step + column * column_step];
        }
    };

    struct Stack {
        Stack(const HostArray& array, size_t rank, bool swap)
            : values(convert(array, DType::float64)), shape(array.shape()), transposed(swap) {
            shape.insert(shape.begin(), rank - shape.size(), 1);
        }

        Matrix matrix(int64_t batch, const Shape& batch_shape) const {
            const int64_t height = shape[shape.size() - 2];
            const int64_t width = shape.back();
            const double* first = values.values<double>().data();
            int64_t step = height * width;
            for (size_t axis = batch_shape.size(); axis-- > 0;) {
                first += batch % batch_shape[axis] % shape[axis] * step;
                batch /= batch_shape[axis];
                step *= shape[axis];
            }
            return transposed ? Matrix{first, width, height, 1, width}
                              : Matrix{first, height, width, width, 1};
        }

        HostArray values;
        Shape shape;
        bool transposed;
    };

    struct Element {
        double value = 0;
        /// The sum of the terms' absolute values, which rounding errors scale with.
        double magnitude = 0;

        void add(double term) {
            value += term;
            magnitude += std::abs(term);
        }
    };

    void append_product(const Matrix& a, const Matrix& b, double alpha) {
        elements_.reserve(std::max<size_t>(elements_.capacity(), a.rows * b.columns));
        for (int64_t row = 0; row < a.rows; ++row) {
            for (int64_t column = 0; column < b.columns; ++column) {
                Element& element = elements_.emplace_back();
                for (int64_t k = 0; k < a.columns; ++k) {
                    element.add(alpha * a.at(row, k) * b.at(k, column));
                }
            }
        }
    }

    void add(const HostArray& c, double beta) {
        const auto values = c.values<double>();
        for (size_t index = 0; index < values.size(); ++index) {
            elements_.at(index).add(beta * values[index]);
        }
    }

    template <typename T>
    std::string first_mismatch(std::span<const T> result) const {
        if (result.size() != elements_.size()) return "the sizes differ";
        constexpr double tolerance = 4 * std::numeric_limits<T>::epsilon();
        for (size_t index = 0; index < result.size(); ++index) {
            const auto [value, magnitude] = elements_[index];
            if (std::isnan(value) ? std::isnan(result[index])
                                  : std::abs(result[index] - value) <= tolerance * magnitude) {
                continue;
            }
            return format_text("element {} is {}, not {}", index, result[index], value);
        }
        return "none";
    }

    Shape shape_;
    std::vector<Element> elements_;
};

}  // namespace runnel::test
