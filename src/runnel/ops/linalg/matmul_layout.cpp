#include "runnel/ops/linalg/matmul_layout.hpp"

#include <algorithm>

#include "runnel/core/fail.hpp"

namespace runnel {
namespace {

/// A factor as a stack of lines: the rows of a, or the columns of b.
struct Factor {
    Shape batch_shape;
    int64_t lines = 1;
    int64_t depth = 0;
    int64_t line_stride = 0;
    int64_t depth_stride = 1;
};

Factor as_factor(const Shape& shape, bool depth_is_last) {
    if (shape.size() == 1) return {.depth = shape[0]};
    const Shape batch_shape(shape.begin(), shape.end() - 2);
    const int64_t height = shape[shape.size() - 2];
    const int64_t width = shape.back();
    if (depth_is_last) return {batch_shape, height, width, width, 1};
    return {batch_shape, width, height, 1, width};
}

std::string describe_factor(const Shape& shape, bool transposed) {
    if (shape.size() == 1) return format_text("a vector of {}", shape[0]);
    return describe(shape) + (transposed && !shape.empty() ? " (to be transposed)" : "");
}

int64_t length_from_end(const Shape& shape, size_t place) {
    return place < shape.size() ? shape[shape.size() - 1 - place] : 1;
}

/// Adds the next outer axis, merging it into the previous one if the strides allow.
void append_axis(std::vector<BatchAxis>& axes, const BatchAxis& axis) {
    if (axis.length == 1) return;
    if (!axes.empty()) {
        BatchAxis& inner = axes.back();
        if (axis.a_stride == inner.a_stride * inner.length &&
            axis.b_stride == inner.b_stride * inner.length) {
            inner.length *= axis.length;
            return;
        }
    }
    axes.push_back(axis);
}

/// The batch axes, innermost first. Both factors must broadcast to `batch_shape`.
std::vector<BatchAxis> batch_axes(const Factor& a, const Factor& b, const Shape& batch_shape) {
    std::vector<BatchAxis> axes;
    int64_t a_stride = a.lines * a.depth;
    int64_t b_stride = b.lines * b.depth;
    int64_t result_stride = a.lines * b.lines;
    for (size_t place = 0; place < batch_shape.size(); ++place) {
        const int64_t length = length_from_end(batch_shape, place);
        const int64_t a_length = length_from_end(a.batch_shape, place);
        const int64_t b_length = length_from_end(b.batch_shape, place);
        append_axis(axes, {length, a_length == 1 ? 0 : a_stride, b_length == 1 ? 0 : b_stride,
                           result_stride});
        a_stride *= a_length;
        b_stride *= b_length;
        result_stride *= length;
    }
    return axes;
}

BatchAxis take_longest(std::vector<BatchAxis>& axes) {
    if (axes.empty()) return {};
    const auto longest = std::ranges::max_element(axes, {}, &BatchAxis::length);
    const BatchAxis taken = *longest;
    axes.erase(longest);
    return taken;
}

}  // namespace

MatmulLayout lay_out_matmul(const Shape& a, bool transpose_a, const Shape& b, bool transpose_b) {
    const auto require = [&](bool holds, std::string_view problem) {
        if (holds) return;
        throw_input_error("matmul: a is {} and b is {}; {}", describe_factor(a, transpose_a),
                          describe_factor(b, transpose_b), problem);
    };
    require(!a.empty() && !b.empty(), "each needs at least one axis");
    const Factor left = as_factor(a, !transpose_a);
    const Factor right = as_factor(b, transpose_b);
    require(left.depth == right.depth, "the inner sizes differ");

    Shape batch_shape;
    for (size_t place = 0; place + 2 < std::max(a.size(), b.size()); ++place) {
        const int64_t a_length = length_from_end(left.batch_shape, place);
        const int64_t b_length = length_from_end(right.batch_shape, place);
        require(a_length == b_length || a_length == 1 || b_length == 1,
                "the batch axes do not broadcast");
        batch_shape.insert(batch_shape.begin(), a_length == 1 ? b_length : a_length);
    }

    MatmulLayout layout{.result_shape = batch_shape};
    if (a.size() > 1) layout.result_shape.push_back(left.lines);
    if (b.size() > 1) layout.result_shape.push_back(right.lines);
    if (element_count(layout.result_shape) == 0) return layout;

    layout.outer_axes = batch_axes(left, right, batch_shape);
    const BatchAxis inner = take_longest(layout.outer_axes);
    layout.extent = {inner.length, left.lines, right.lines, left.depth};
    layout.a_stride = {inner.a_stride, left.line_stride, 0, left.depth_stride};
    layout.b_stride = {inner.b_stride, 0, right.line_stride, right.depth_stride};
    layout.result_stride = {inner.result_stride, right.lines, 1, 0};
    return layout;
}

}  // namespace runnel
