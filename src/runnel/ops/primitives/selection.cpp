#include "runnel/ops/primitives/selection.hpp"

#include "runnel/compute/engine.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/ops/primitives/reduce_spec.hpp"
#include "runnel/ops/primitives/segments.hpp"
#include "runnel/ops/primitives/sorting.hpp"

namespace runnel {
namespace {

/// Moves the chosen rows to the front. `starts` gets each one's old index, padded with the row
/// count.
Compressed compact(Device& device, const Array& chosen, const Array& values,
                   const std::optional<Array>& starts = {}) {
    const int64_t rows = chosen.size();
    const Array ranks =
        scan_lines(device, "compress", {chosen, "nonzero"}, {1, rows, 1}, DType::int32);
    Compressed result{device.engine().allocate_pooled(values.dtype(), values.shape()),
                      device.engine().allocate_pooled(DType::int32, {})};
    ArrayKernel kernel(device, "ops/primitives/compact.comp");
    if (starts) kernel.scatter("starts", *starts);
    kernel.slot("STARTS", flag(starts.has_value()))
        .gather("ranks", ranks)
        .gather("x", values)
        .scatter("result", result.values)
        .scatter("count", result.count)
        .set("row_size", rows == 0 ? 1 : values.size() / rows)
        .run(ceil_div(values.size() + 1, ArrayKernel::threads), 4);
    return result;
}

Array flattened(const Array& array) {
    return array.reshaped({array.size()});
}

}  // namespace

Array run_heads(Device& device, const Array& keys) {
    return ArrayKernel(device, "ops/primitives/run_heads.glsl")
        .gather("x", keys)
        .each(DType::boolean, {keys.size()}, 2);
}

Groups runs_of(Device& device, const Array& keys) {
    const Array starts = device.engine().allocate_pooled(DType::int32, {keys.size() + 1});
    const Compressed heads = compact(device, run_heads(device, keys), flattened(keys), starts);
    return {heads.values, starts, heads.count};
}

Compressed compress(Device& device, const Array& condition, const Array& values, bool rows) {
    const bool fits =
        rows ? condition.shape().size() == 1 && !values.shape().empty() &&
                   values.shape()[0] == condition.size()
             : condition.shape() == values.shape() || condition.shape() == Shape{values.size()};
    if (!fits) {
        throw_input_error(
            "compress: the condition is {} and the array {}; it needs one for each {}",
            describe(condition.shape()), describe(values.shape()), rows ? "row" : "element");
    }
    return compact(device, condition, rows ? values : flattened(values));
}

Groups unique(Device& device, const Array& array) {
    Groups runs = runs_of(device, sort(device, flattened(array)));
    runs.values = ArrayKernel(device, "ops/primitives/differences.glsl")
                      .gather("x", runs.values)
                      .each(DType::int32, {array.size()});
    return runs;
}

Groups reduce_by_key(Device& device, const Array& keys, const Array& values, Reduction reduction,
                     bool consecutive) {
    if (keys.shape() != values.shape()) {
        throw_input_error("reduce_by_key: the keys are {} and the values {}; each key needs one",
                          describe(keys.shape()), describe(values.shape()));
    }
    KeysAndValues pairs{flattened(keys), flattened(values)};
    if (!consecutive) pairs = sort_by_key(device, pairs.keys, pairs.values);
    Groups runs = runs_of(device, pairs.keys);
    const DType dtype = reduction == Reduction::sum    ? op_total_dtype(values.dtype())
                        : reduction == Reduction::mean ? mean_dtype(values.dtype())
                                                       : values.dtype();
    const bool may_overflow =
        Combiner(combine_slot(reduction), values.dtype(), dtype, true).is_checked;
    runs.values = Segments(device, runs.values, keys.size(),
                           may_overflow ? overflow_message("reduce_by_key", dtype) : "")
                      .reduce(pairs.values, reduction, dtype);
    return runs;
}

Array trimmed(Device& device, const Array& padded, const Array& count) {
    Shape shape = padded.shape();
    shape.at(0) = download(device, count).values<int32_t>()[0];
    return padded.viewed_as(padded.dtype(), shape);
}

Array take(Device& device, const Array& array, const Array& indices, std::optional<int> axis,
           Backend backend) {
    if (!is_integer(indices.dtype()))
        throw_error<TypeError>("take: indices are integers, not {}", name_of(indices.dtype()));
    const AxisView lines = lines_of("take", array.shape(), axis);
    Shape shape = indices.shape();
    if (axis) {
        const auto along = array.shape().begin() +
                           static_cast<std::ptrdiff_t>(checked_axis("take", array.shape(), *axis));
        shape.insert(shape.begin(), array.shape().begin(), along);
        shape.insert(shape.end(), along + 1, array.shape().end());
    }
    return unpack(device,
                  line_kernel(device, "ops/primitives/take.glsl", lines)
                      .gather("x", array)
                      .gather("indices", indices)
                      .alarm(format_text("take: an index is outside the {} places", lines.length))
                      .each(array.dtype(), shape, 2, backend));
}

}  // namespace runnel
