#include "runnel/ops/primitives/sorting.hpp"

#include <bit>

#include "runnel/compute/engine.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/ops/expr/expression_kernel.hpp"
#include "runnel/ops/primitives/reduce_spec.hpp"
#include "runnel/ops/primitives/selection.hpp"
#include "runnel/ops/primitives/short_keys.hpp"

namespace runnel {
namespace {

/// These must match ops/primitives/sort_digit.glsl.
constexpr int64_t tile_size = 4096;
constexpr int digit_bits = 8;
constexpr int64_t digit_values = int64_t{1} << digit_bits;

/// A radix sort in progress: its 32-bit items, and for each the index at which it started.
struct Radix {
    /// Moves the items by one digit. With `indexed` the indices move too, and the items themselves
    /// only with `keeps_items`.
    void move_by_digit(int shift, bool indexed, bool keeps_items) {
        const int64_t tiles = ceil_div(items.size(), tile_size);
        const auto kernel = [&](const char* path) {
            ArrayKernel made(device, path);
            made.slot("KEY", glsl_type(items.dtype())).gather("x", items);
            made.set("tiles", tiles).set("shift", shift);
            return made;
        };
        const Array counts = device.engine().allocate_pooled(DType::int32, {digit_values * tiles});
        kernel("ops/primitives/sort_count.comp").scatter("counts", counts).run(tiles);

        ArrayKernel mover = kernel("ops/primitives/sort_move.comp");
        mover.slot("INDEXED", flag(indexed))
            .slot("ORDERED", flag(order.has_value()))
            .slot("KEEPSKEYS", flag(keeps_items))
            .gather("ends", scan_lines(device, "sort", {.x = counts, .wraps = true},
                                       {1, counts.size(), 1}, DType::int32));
        if (order) mover.gather("order", *order);
        if (indexed) {
            order = device.engine().allocate_pooled(DType::int32, {items.size()});
            mover.scatter("new_order", *order);
        }
        if (keeps_items) {
            items = device.engine().allocate_pooled(items.dtype(), {items.size()});
            mover.scatter("result", items);
        }
        mover.run(tiles, 64);
    }

    /// Sorts the indices by the low bits of these uint32 words, which are in the order so far.
    void sort_by(Array words, int bits) {
        items = std::move(words);
        for (int shift = 0; shift < bits; shift += digit_bits)
            move_by_digit(shift, true, shift + digit_bits < bits);
    }

    Device& device;
    Array items;
    std::optional<Array> order;
};

/// How many keys a group of sort_short.comp holds. Its shared memory sets the limit.
int64_t short_sort_slots(DType dtype) {
    return size_of(dtype) > 8 ? 1024 : 2048;
}

Array short_sorted_order(Device& device, const Array& keys, const AxisView& lines) {
    const int64_t bytes = size_of(keys.dtype());
    const int64_t slots = short_sort_slots(keys.dtype());
    const auto line_bits = static_cast<int>(std::bit_width<uint64_t>(lines.length - 1));
    Array order = device.engine().allocate_pooled(DType::int32, {keys.size()});
    line_kernel(device, "ops/primitives/sort_short.comp", lines)
        .slot("WORDS", bytes > 4 ? "uvec" + std::to_string(bytes / 4) : "uint")
        .slot("SLOTS", slots)
        .gather("x", keys)
        .scatter("result", order)
        .set("lines", lines.count())
        .set("line_bits", line_bits)
        .run(ceil_div(lines.count(), slots >> line_bits), 16 + 4 * line_bits * line_bits);
    return order;
}

/// The keys' flat indices, sorted within each line, line after line. A long line is sorted by one
/// word of its keys at a time, from the least significant.
Array sorted_order(Device& device, const Array& keys, const AxisView& lines) {
    const DType dtype = keys.dtype();
    if (lines.length <= short_sort_slots(dtype)) return short_sorted_order(device, keys, lines);
    Radix radix{device, keys};
    // A kernel holds on to its arrays, so this one must be gone before the words are sorted.
    const auto words_in_order = [&](int64_t word, int bits) {
        const bool is_biased = kind_of(dtype) == DTypeKind::signed_integer && bits < 32;
        ArrayKernel kernel = line_kernel(device, "ops/primitives/sort_words.glsl", lines);
        if (radix.order) kernel.gather("order", *radix.order);
        return kernel.slot("ORDERED", flag(radix.order.has_value()))
            .gather("x", keys)
            .set("word", word)
            .set("bias", is_biased ? int64_t{1} << (bits - 1) : 0)
            .each(DType::uint32, {keys.size()}, 2);
    };
    const auto sort_by_word = [&](int64_t word, int bits) {
        radix.sort_by(words_in_order(word, bits), bits);
    };
    for (int64_t word = ceil_div(size_of(dtype), 4); word-- > 0;)
        sort_by_word(word, 8 * std::min(4, static_cast<int>(size_of(dtype))));
    if (lines.count() > 1)
        sort_by_word(-1, static_cast<int>(std::bit_width<uint64_t>(lines.count() - 1)));
    return radix.order.value();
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

}  // namespace

Array sort(Device& device, const Array& keys, int axis) {
    const AxisView lines = lines_of("sort", keys.shape(), axis);
    if (keys.size() == 0) return copy_of(device, keys);
    if (lines.count() > 1 || size_of(keys.dtype()) != 4 ||
        lines.length <= short_sort_slots(keys.dtype())) {
        return arranged(device, sorted_order(device, keys, lines), lines, keys.shape(), keys);
    }
    Radix radix{device, keys};
    for (int shift = 0; shift < 32; shift += digit_bits) radix.move_by_digit(shift, false, true);
    return radix.items.reshaped(keys.shape());
}

Array argsort(Device& device, const Array& keys, int axis) {
    const AxisView lines = lines_of("argsort", keys.shape(), axis);
    if (keys.size() == 0) return device.engine().allocate_pooled(DType::int32, keys.shape());
    const Array order = sorted_order(device, keys, lines);
    return lines.count() == 1 ? order.reshaped(keys.shape())
                              : arranged(device, order, lines, keys.shape(), std::nullopt);
}

Array argsort_low_bits(Device& device, const Array& keys, int bits) {
    if (keys.dtype() != DType::uint32 || keys.shape().size() != 1 ||
        keys.size() <= short_sort_slots(DType::uint32)) {
        return argsort(device, keys);
    }
    Radix radix{device, keys};
    radix.sort_by(keys, std::clamp(bits, 1, 32));
    return radix.order.value();
}

KeysAndValues sort_by_key(Device& device, const Array& keys, const Array& values, int axis) {
    const AxisView lines = lines_of("sort", keys.shape(), axis);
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
    if (sorted.shape().size() != 1) {
        throw_input_error("searchsorted: the sorted array has one axis, and this is {}",
                          describe(sorted.shape()));
    }
    const DType dtype = promoted(sorted.dtype(), values.dtype());
    ArrayKernel kernel(device, "ops/primitives/searchsorted.glsl");
    read_expression(device, kernel, "sorted", cast(sorted, dtype));
    return unpack(device, kernel.stream("x", as_dtype(device, values, dtype))
                              .set("right", right)
                              .each(DType::int32, values.shape(), 32, backend));
}

}  // namespace runnel
