#include "runnel/ops/expr/view.hpp"

#include <algorithm>
#include <numeric>

#include "runnel/core/fail.hpp"
#include "runnel/ops/kernel/axis_view.hpp"

namespace runnel {
namespace {

template <typename Kind>
int64_t count_of(std::span<const BasicIndex> indices) {
    return std::ranges::count_if(
        indices, [](const BasicIndex& index) { return std::holds_alternative<Kind>(index); });
}

/// The places that a slice takes from an axis of this length.
IndexRange places_of(const Slice& slice, int64_t length) {
    if (slice.step == 0) throw_input_error("a slice's step cannot be 0");
    const bool forward = slice.step > 0;
    const int64_t low = forward ? 0 : -1;
    const int64_t high = low + length;
    const auto clipped = [&](std::optional<int64_t> end, int64_t otherwise) {
        return end ? std::clamp(*end < 0 ? *end + length : *end, low, high) : otherwise;
    };
    const int64_t start = clipped(slice.start, forward ? low : high);
    const int64_t distance = clipped(slice.stop, forward ? high : low) - start;
    if (forward ? distance <= 0 : distance >= 0) return {0, 0};
    return {start, (distance + (forward ? -1 : 1)) / slice.step + 1};
}

}  // namespace

View View::dense(Shape shape) {
    Shape strides(shape.size());
    int64_t stride = element_count(shape) == 0 ? 0 : 1;
    for (size_t axis = shape.size(); axis-- > 0; stride *= shape[axis]) strides[axis] = stride;
    return {std::move(shape), std::move(strides)};
}

bool View::is_dense() const {
    if (size() == 0) return true;
    int64_t stride = 1;
    for (size_t axis = shape.size(); axis-- > 0; stride *= shape[axis]) {
        if (shape[axis] != 1 && strides[axis] != stride) return false;
    }
    return true;
}

int64_t View::lowest() const {
    int64_t position = offset;
    for (size_t axis = 0; axis < shape.size(); ++axis)
        position += std::min<int64_t>(strides[axis], 0) * (shape[axis] - 1);
    return position;
}

int64_t View::highest() const {
    int64_t position = offset;
    for (size_t axis = 0; axis < shape.size(); ++axis)
        position += std::max<int64_t>(strides[axis], 0) * (shape[axis] - 1);
    return position;
}

// Elements are distinct if each stride steps past all that the smaller strides reach.
bool View::may_repeat() const {
    if (size() == 0) return false;
    for (size_t axis = 0; axis < shape.size(); ++axis) {
        if (shape[axis] == 1) continue;
        int64_t reach = 0;
        for (size_t other = 0; other < shape.size(); ++other) {
            if (other != axis && std::abs(strides[other]) <= std::abs(strides[axis]))
                reach += std::abs(strides[other]) * (shape[other] - 1);
        }
        if (reach >= std::abs(strides[axis])) return true;
    }
    return false;
}

View View::indexed(std::span<const BasicIndex> indices) const {
    const int64_t used = count_of<int64_t>(indices) + count_of<Slice>(indices);
    if (used > std::ssize(shape)) {
        throw_error<IndexError>("too many indices: {} for an array that is {}", used,
                                describe(shape));
    }
    if (count_of<Ellipsis>(indices) > 1) throw_error<IndexError>("an index has at most one '...'");

    View result{.offset = offset};
    size_t axis = 0;
    const auto add_axis = [&](int64_t length, int64_t stride) {
        result.shape.push_back(length);
        result.strides.push_back(stride);
    };
    const auto keep_axes_until = [&](size_t end) {
        for (; axis < end; ++axis) add_axis(shape[axis], strides[axis]);
    };
    for (const BasicIndex& index : indices) {
        if (const auto* place = std::get_if<int64_t>(&index)) {
            if (*place < -shape[axis] || *place >= shape[axis]) {
                throw_error<IndexError>("index {} is out of bounds for axis {} with size {}",
                                        *place, axis, shape[axis]);
            }
            result.offset += (*place < 0 ? *place + shape[axis] : *place) * strides[axis];
            ++axis;
        } else if (const auto* slice = std::get_if<Slice>(&index)) {
            const IndexRange places = places_of(*slice, shape[axis]);
            result.offset += places.first * strides[axis];
            add_axis(places.count, strides[axis] * (places.count > 1 ? slice->step : 1));
            ++axis;
        } else if (std::holds_alternative<NewAxis>(index)) {
            add_axis(1, 0);
        } else {
            keep_axes_until(axis + shape.size() - used);
        }
    }
    keep_axes_until(shape.size());
    return result;
}

View View::transposed(const std::vector<int>& axes) const {
    View result{.offset = offset};
    std::vector<bool> taken(shape.size());
    for (const int given : axes) {
        const size_t axis = checked_axis("transpose", shape, given);
        taken[axis] = true;
        result.shape.push_back(shape[axis]);
        result.strides.push_back(strides[axis]);
    }
    if (axes.size() != shape.size() || std::ranges::count(taken, false) > 0) {
        throw_input_error("transpose: ({}) does not name each axis of {} once",
                          fmt::join(axes, ", "), describe(shape));
    }
    return result;
}

View View::broadcast_to(const Shape& wanted) const {
    View result{wanted, Shape(wanted.size()), offset};
    for (size_t back = 1; back <= shape.size(); ++back) {
        const int64_t length = shape[shape.size() - back];
        if (length == 1) continue;
        if (back > wanted.size() || wanted[wanted.size() - back] != length)
            throw_input_error("cannot broadcast the shape {} to {}", describe(shape),
                              describe(wanted));
        result.strides[wanted.size() - back] = strides[shape.size() - back];
    }
    return result;
}

// Neighboring old axes that are evenly spaced form a run, and each new axis must lie within one.
std::optional<View> View::reshaped(const Shape& wanted) const {
    View result = dense(wanted);
    result.offset = offset;
    if (is_dense()) return result;
    size_t unused = shape.size();
    int64_t left_in_run = 1;
    int64_t stride = 1;
    for (size_t axis = wanted.size(); axis-- > 0;) {
        while (left_in_run % wanted[axis] != 0) {
            if (shape[--unused] == 1) continue;
            if (left_in_run == 1) stride = strides[unused];
            if (strides[unused] != stride * left_in_run) return std::nullopt;
            left_in_run *= shape[unused];
        }
        result.strides[axis] = stride;
        stride *= wanted[axis];
        left_in_run /= wanted[axis];
    }
    return result;
}

View View::narrowed(size_t axis, int64_t first, int64_t count) const {
    View result = *this;
    result.shape[axis] = count;
    result.offset += first * strides[axis];
    return result;
}

bool same_positions(const View& a, const View& b) {
    if (a.offset != b.offset || a.shape != b.shape) return false;
    for (size_t axis = 0; axis < a.shape.size(); ++axis) {
        if (a.shape[axis] != 1 && a.strides[axis] != b.strides[axis]) return false;
    }
    return true;
}

bool may_overlap(const View& a, const View& b) {
    if (a.size() == 0 || b.size() == 0) return false;
    if (a.highest() < b.lowest() || b.highest() < a.lowest()) return false;
    // Views can interleave and never meet, as two columns do, or the odd and even elements.
    int64_t spacing = 0;
    for (const View* view : {&a, &b}) {
        for (size_t axis = 0; axis < view->shape.size(); ++axis) {
            if (view->shape[axis] > 1) spacing = std::gcd(spacing, view->strides[axis]);
        }
    }
    return spacing == 0 || (a.offset - b.offset) % spacing == 0;
}

Shape broadcast_shapes(std::string_view function, const Shape& a, const Shape& b) {
    Shape result = a.size() > b.size() ? a : b;
    for (size_t back = 1; back <= std::min(a.size(), b.size()); ++back) {
        const int64_t first = a[a.size() - back];
        const int64_t second = b[b.size() - back];
        if (first != second && first != 1 && second != 1) {
            throw_input_error("{}: the shapes {} and {} do not broadcast", function, describe(a),
                              describe(b));
        }
        result[result.size() - back] = first == 1 ? second : first;
    }
    return result;
}

Shape completed_shape(Shape wanted, const Shape& old) {
    const Shape given = wanted;
    const int64_t size = element_count(old);
    bool is_determined = true;
    if (const auto unknown = std::ranges::find(wanted, -1); unknown != wanted.end()) {
        if (std::ranges::count(wanted, -1) > 1) throw_input_error("only one length may be -1");
        *unknown = 1;
        const int64_t others = element_count(wanted);
        is_determined = others > 0;
        if (is_determined) *unknown = size / others;
    }
    if (!is_determined || element_count(wanted) != size)
        throw_input_error("cannot reshape {} to {}", describe(old), describe(given));
    return wanted;
}

std::vector<int> reversed_axes(size_t rank) {
    std::vector<int> axes(rank);
    std::iota(axes.rbegin(), axes.rend(), 0);
    return axes;
}

}  // namespace runnel
