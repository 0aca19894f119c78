#include "runnel/ops/linalg/matmul_layout.hpp"

#include <algorithm>

#include "runnel/core/fail.hpp"

namespace runnel {
namespace {

std::string describe_factor(const Shape& shape, bool transposed) {
    if (shape.size() == 1) return format_text("a vector of {}", shape[0]);
    return describe(shape) + (transposed && !shape.empty() ? " (to be transposed)" : "");
}

int64_t length_from_end(const Shape& shape, size_t place) {
    return place < shape.size() ? shape[shape.size() - 1 - place] : 1;
}

int64_t stride_from_end(const View& view, size_t place) {
    if (length_from_end(view.shape, place) == 1) return 0;
    return view.strides[view.shape.size() - 1 - place];
}

/// Merges the next outer axis into `inner`, if the strides allow.
bool merge_batch_axis(BatchAxis& inner, const BatchAxis& axis) {
    if (inner.length == 1) {
        inner = axis;
        return true;
    }
    const bool continues = axis.a_stride == inner.a_stride * inner.length &&
                           axis.b_stride == inner.b_stride * inner.length &&
                           axis.result_stride == inner.result_stride * inner.length;
    if (continues) inner.length *= axis.length;
    return continues;
}

BatchAxis take_longest(std::vector<BatchAxis>& axes) {
    if (axes.empty()) return {};
    const auto longest = std::ranges::max_element(axes, {}, &BatchAxis::length);
    const BatchAxis taken = *longest;
    axes.erase(longest);
    return taken;
}

}  // namespace

Shape matmul_shape(const Shape& a, bool transpose_a, const Shape& b, bool transpose_b) {
    const auto require = [&](bool holds, std::string_view problem) {
        if (holds) return;
        throw_input_error("matmul: a is {} and b is {}; {}", describe_factor(a, transpose_a),
                          describe_factor(b, transpose_b), problem);
    };
    require(!a.empty() && !b.empty(), "each needs at least one axis");
    const size_t a_depth = a.size() > 1 && transpose_a ? 1 : 0;
    const size_t b_depth = b.size() > 1 && !transpose_b ? 1 : 0;
    require(length_from_end(a, a_depth) == length_from_end(b, b_depth), "the inner sizes differ");

    Shape shape;
    shape.reserve(std::max(a.size(), b.size()));
    for (size_t place = std::max(a.size(), b.size()) - 1; place >= 2; --place) {
        const int64_t a_length = length_from_end(a, place);
        const int64_t b_length = length_from_end(b, place);
        require(a_length == b_length || a_length == 1 || b_length == 1,
                "the batch axes do not broadcast");
        shape.push_back(a_length == 1 ? b_length : a_length);
    }
    if (a.size() > 1) shape.push_back(length_from_end(a, 1 - a_depth));
    if (b.size() > 1) shape.push_back(length_from_end(b, 1 - b_depth));
    return shape;
}

MatmulLayout lay_out_matmul(const View& result, const View& a, const View& b) {
    const size_t rank = result.shape.size();
    const auto require = [&](bool holds) {
        if (holds) return;
        throw_input_error("matmul: the product of {} and {} cannot be stored in {}",
                          describe(a.shape), describe(b.shape), describe(result.shape));
    };
    for (const View* factor : {&a, &b})
        require(factor->shape.size() >= 2 && factor->shape.size() <= rank);
    BatchAxis columns{result.shape[rank - 1], 0, stride_from_end(b, 0), stride_from_end(result, 0)};
    BatchAxis rows{result.shape[rank - 2], stride_from_end(a, 1), 0, stride_from_end(result, 1)};
    require(rows.length == length_from_end(a.shape, 1) && columns.length == b.shape.back() &&
            a.shape.back() == length_from_end(b.shape, 1));

    std::vector<BatchAxis> axes;
    for (size_t place = 2; place < rank; ++place) {
        const BatchAxis axis{length_from_end(result.shape, place), stride_from_end(a, place),
                             stride_from_end(b, place), stride_from_end(result, place)};
        for (const View* factor : {&a, &b}) {
            const int64_t length = length_from_end(factor->shape, place);
            require(length == 1 || length == axis.length);
        }
        if (axis.length == 1) continue;
        // A stack of matrices times one matrix is one taller product.
        if (axis.b_stride == 0 && merge_batch_axis(rows, axis)) continue;
        if (axis.a_stride == 0 && merge_batch_axis(columns, axis)) continue;
        if (axes.empty() || !merge_batch_axis(axes.back(), axis)) axes.push_back(axis);
    }
    const BatchAxis inner = take_longest(axes);
    return {{inner.length, rows.length, columns.length, a.shape.back()},
            {inner.a_stride, rows.a_stride, 0, stride_from_end(a, 0)},
            {inner.b_stride, 0, columns.b_stride, stride_from_end(b, 1)},
            {inner.result_stride, rows.result_stride, columns.result_stride, 0},
            std::move(axes)};
}

}  // namespace runnel
