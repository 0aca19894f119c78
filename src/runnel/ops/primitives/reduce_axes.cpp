// Turns a set of axes into the lines that a reduction's kernels take.
#include <algorithm>
#include <numeric>

#include "runnel/core/fail.hpp"
#include "runnel/ops/primitives/reduce_spec.hpp"

namespace runnel {
namespace {

struct ArrangedLines {
    AxisView lines;
    /// How to transpose the elements; empty if they stay as they are.
    std::vector<int> order;
};

/// Brings the reduced axes together, where neighboring threads read neighboring memory. The kept
/// axes stay in order, and so do the reduced ones with `keeps_order`.
ArrangedLines arrange_lines(const Expr& x, const std::vector<bool>& is_reduced, bool keeps_order) {
    const Shape& shape = x.shape();
    const std::optional<StridedArray> stored = x.strided();
    const Shape strides = stored ? stored->view.strides : View::dense(shape).strides;
    const auto step = [&](int axis) {
        return strides[axis] == 0 ? INT64_MAX : std::abs(strides[axis]);
    };
    std::vector<int> order;
    std::vector<int> reduced;
    std::vector<int> kept;
    std::optional<int> finest;
    for (int axis = 0; axis < std::ssize(shape); ++axis) {
        (shape[axis] == 1 ? order : is_reduced[axis] ? reduced : kept).push_back(axis);
        if (shape[axis] != 1 && (!finest || step(axis) <= step(*finest))) finest = axis;
    }
    auto first_inner = kept.end();
    if (finest && !is_reduced[*finest] && !reduced.empty()) {
        first_inner = *finest > reduced.back() ? std::ranges::upper_bound(kept, reduced.back())
                                               : kept.begin();
    }
    if (!keeps_order) std::ranges::stable_sort(reduced, std::greater(), step);

    const auto unit_axes = std::ssize(order);
    const auto append = [&](auto first, auto end) {
        order.insert(order.end(), first, end);
        return std::accumulate(first, end, int64_t{1},
                               [&](int64_t count, int axis) { return count * shape[axis]; });
    };
    const AxisView lines{append(kept.begin(), first_inner), append(reduced.begin(), reduced.end()),
                         append(first_inner, kept.end())};
    if (element_count(shape) == 0 || std::is_sorted(order.begin() + unit_axes, order.end()))
        order.clear();
    return {lines, order};
}

}  // namespace

Array reduce_along(Device& device, std::string_view op, const ReduceSpec& spec,
                   const std::vector<int>& axes, DType dtype, bool keepdims, Backend backend) {
    const Shape& shape = spec.x.shape();
    std::vector<bool> is_reduced(shape.size());
    for (const int axis : axes) {
        const size_t index = checked_axis(op, shape, axis);
        if (is_reduced[index]) throw_input_error("{}: axis {} is given twice", op, axis);
        is_reduced[index] = true;
    }
    Shape result_shape;
    for (size_t axis = 0; axis < shape.size(); ++axis) {
        if (keepdims || !is_reduced[axis])
            result_shape.push_back(is_reduced[axis] ? 1 : shape[axis]);
    }
    const auto [lines, order] = arrange_lines(spec.x, is_reduced, spec.combine.starts_with("arg"));
    const bool has_identity =
        spec.combine.ends_with("sum") || spec.combine == "prod" || spec.term == "nonzero";
    if (lines.length == 0 && !has_identity)
        throw_input_error("{}: there are no elements to choose from", op);
    if (spec.combine == "user" && is_complex(spec.x.dtype()))
        throw_error<TypeError>("{}: it takes real numbers, not {}", op, name_of(spec.x.dtype()));
    if (backend != Backend::fragment)
        return reduce_lines(device, op, spec, lines, dtype, order).reshaped(result_shape);
    ReduceSpec arranged = spec;
    if (!order.empty()) arranged.x = spec.x.transposed(order);
    return halve_lines(device, op, arranged, lines, dtype).reshaped(result_shape);
}

Array reduce_axis(Device& device, std::string_view op, const ReduceSpec& spec,
                  std::optional<int> axis, DType dtype, Backend backend) {
    return reduce_along(device, op, spec,
                        axis ? std::vector{*axis} : reversed_axes(spec.x.shape().size()), dtype,
                        false, backend);
}

}  // namespace runnel
