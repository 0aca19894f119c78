#include "runnel/ops/primitives/sorting.hpp"

#include "runnel/compute/engine.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/ops/primitives/reduce_spec.hpp"
#include "runnel/ops/primitives/selection.hpp"
#include "runnel/ops/primitives/short_keys.hpp"

namespace runnel {
namespace {

/// These must match ops/primitives/sort_digit.glsl.
constexpr int64_t tile_size = 4096;
constexpr int digit_bits = 8;
constexpr int64_t digit_values = int64_t{1} << digit_bits;

/// One radix pass over `count` items. The items are the keys in `source`; or with `indexed`, they
/// are the entries of `order`, and `source` holds their digits.
Array move_by_digit(Device& device, int64_t count, const Array& source, int shift, bool indexed,
                    const std::optional<Array>& order = {}) {
    const int64_t tiles = ceil_div(count, tile_size);
    const auto kernel = [&](const char* path) {
        ArrayKernel made(device, path);
        made.slot("INDEXED", flag(indexed)).slot("KEY", glsl_type(source.dtype()));
        made.gather(indexed ? "digits" : "x", source);
        made.set("item_count", count).set("tiles", tiles).set("shift", shift);
        return made;
    };
    Array counts = device.engine().allocate_pooled(DType::int32, {digit_values * tiles});
    kernel("ops/primitives/sort_count.comp").scatter("counts", counts).run(tiles);
    counts = scan_lines(device, "sort", {counts, "partial"}, {1, counts.size(), 1}, DType::int32);

    Array result =
        device.engine().allocate_pooled(indexed ? DType::int32 : source.dtype(), {count});
    ArrayKernel mover = kernel("ops/primitives/sort_move.comp");
    if (order) mover.gather("order", *order);
    mover.slot("ORDERED", flag(order.has_value())).gather("ends", counts).scatter("result", result);
    mover.run(tiles, 64);
    return result;
}

/// The keys' flat indices, sorted within each line, line after line. Only indices move, so that
/// wide keys need little scratch memory.
Array sorted_order(Device& device, const Array& keys, const AxisView& lines, int end_shift = 64) {
    std::optional<Array> order;
    const auto pass = [&](int shift, bool by_line) {
        ArrayKernel gatherer = line_kernel(device, "ops/primitives/sort_gather.glsl", lines);
        if (order) gatherer.gather("order", *order);
        const Array digits = gatherer.slot("ORDERED", flag(order.has_value()))
                                 .gather("x", keys)
                                 .set("shift", shift)
                                 .set("by_line", by_line)
                                 .each(DType::uint32, {ceil_div(keys.size(), 4)}, 8);
        order = move_by_digit(device, keys.size(), digits, 0, true, order);
    };
    for (int shift = size_of(keys.dtype()) == 4 ? 32 : 0; shift < end_shift; shift += digit_bits)
        pass(shift, false);
    for (int shift = 0; (lines.count() - 1) >> shift > 0; shift += digit_bits) pass(shift, true);
    return order.value();
}

/// Rearranges `values` by `order`. Without `values`, it gives each key's old index in its line.
Array arranged(Device& device, const Array& order, const AxisView& lines, const Shape& shape,
               const std::optional<Array>& values) {
    ArrayKernel kernel = line_kernel(device, "ops/primitives/sort_finish.glsl", lines);
    if (values) kernel.gather("x", *values);
    return kernel.slot("PLACES", flag(!values))
        .gather("order", order)
        .each(values ? values->dtype() : DType::int32, shape);
}

AxisView checked_lines(std::string_view op, const Array& keys, int axis) {
    require_real(op, keys);
    return lines_of(op, keys.shape(), axis);
}

}  // namespace

Array sort(Device& device, const Array& keys, int axis) {
    const AxisView lines = checked_lines("sort", keys, axis);
    if (keys.size() == 0) return copy_of(device, keys);
    if (lines.count() > 1 || size_of(keys.dtype()) > 4) {
        return arranged(device, sorted_order(device, keys, lines), lines, keys.shape(), keys);
    }
    Array moved = keys;
    for (int shift = 0; shift < 32; shift += digit_bits)
        moved = move_by_digit(device, keys.size(), moved, shift, false);
    return moved.reshaped(keys.shape());
}

Array argsort(Device& device, const Array& keys, int axis) {
    const AxisView lines = checked_lines("argsort", keys, axis);
    if (keys.size() == 0) return device.engine().allocate_pooled(DType::int32, keys.shape());
    const Array order = sorted_order(device, keys, lines);
    return lines.count() == 1 ? order.reshaped(keys.shape())
                              : arranged(device, order, lines, keys.shape(), std::nullopt);
}

Array argsort_low_bits(Device& device, const Array& keys, int bits) {
    if (keys.dtype() != DType::uint32 || keys.shape().size() != 1 || keys.size() == 0) {
        return argsort(device, keys);
    }
    return sorted_order(device, keys, {1, keys.size(), 1}, 32 + std::clamp(bits, 1, 32));
}

KeysAndValues sort_by_key(Device& device, const Array& keys, const Array& values, int axis) {
    const AxisView lines = checked_lines("sort", keys, axis);
    const bool rows =
        keys.shape().size() == 1 && values.shape().size() > 1 && values.shape()[0] == keys.size();
    if (!rows && values.shape() != keys.shape()) {
        throw_input_error("sort: the keys are {} and the values {}; each key needs one",
                          describe(keys.shape()), describe(values.shape()));
    }
    if (keys.size() == 0) return {copy_of(device, keys), copy_of(device, values)};
    const Array order = sorted_order(device, keys, lines);
    return {arranged(device, order, lines, keys.shape(), keys),
            rows ? take(device, values, order, 0)
                 : arranged(device, order, lines, keys.shape(), values)};
}

Array searchsorted(Device& device, const Array& sorted, const Array& values, bool right,
                   Backend backend) {
    require_real("searchsorted", sorted);
    require_real("searchsorted", values);
    if (sorted.shape().size() != 1) {
        throw_input_error("searchsorted: the sorted array has one axis, and this is {}",
                          describe(sorted.shape()));
    }
    return unpack(device, ArrayKernel(device, "ops/primitives/searchsorted.glsl")
                              .gather("sorted", sorted)
                              .stream("x", values)
                              .set("right", right)
                              .each(DType::int32, values.shape(), 32, backend));
}

}  // namespace runnel
