#pragma once

#include <optional>
#include <span>
#include <variant>

#include "runnel/core/shape.hpp"

namespace runnel {

/// Python's `start:stop:step`. Negative ends count from the back, and ends out of range are
/// clipped.
struct Slice {
    std::optional<int64_t> start;
    std::optional<int64_t> stop;
    int64_t step = 1;
};
/// Python's `None` and `...` as indices.
struct NewAxis {};
struct Ellipsis {};
/// An index that selects a view.
using BasicIndex = std::variant<int64_t, Slice, NewAxis, Ellipsis>;

/// Where an array's elements lie in a buffer: the one at (i, j, ...) is at
/// `offset + i * strides[0] + j * strides[1] + ...`, counted in elements.
struct View {
    Shape shape;
    Shape strides;
    int64_t offset = 0;

    /// The row-major layout of a new array.
    static View dense(Shape shape);

    int64_t size() const { return element_count(shape); }
    /// True if the elements are adjacent and in row-major order, at any offset.
    bool is_dense() const;
    /// The lowest and highest positions of a view that is not empty.
    int64_t lowest() const;
    int64_t highest() const;
    /// False if all its elements are certain to be distinct.
    bool may_repeat() const;

    /// Throws an IndexError that names a bad index.
    View indexed(std::span<const BasicIndex> indices) const;
    /// Axis i of the result is axis `axes[i]` of this view.
    View transposed(const std::vector<int>& axes) const;
    /// Leading axes of length 1 may be dropped, as in NumPy's assignments.
    View broadcast_to(const Shape& wanted) const;
    /// The same elements in row-major order, if strides can express that.
    std::optional<View> reshaped(const Shape& wanted) const;
    /// Keeps `count` places along an axis, from `first`.
    View narrowed(size_t axis, int64_t first, int64_t count) const;
};

/// True if two views of one shape put every element in the same position.
bool same_positions(const View& a, const View& b);
/// False if two views of one buffer are certain to have no position in common.
bool may_overlap(const View& a, const View& b);

/// The shape that both broadcast to. The error's message starts with `function`.
Shape broadcast_shapes(std::string_view function, const Shape& a, const Shape& b);
/// Works out the one length that may be -1, so that the shape holds the elements of `old`.
Shape completed_shape(Shape wanted, const Shape& old);
/// The axes in reverse order, for `transposed`.
std::vector<int> reversed_axes(size_t rank);

}  // namespace runnel
