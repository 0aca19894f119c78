#include "runnel/ops/primitives/segments.hpp"

#include "runnel/compute/engine.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/ops/expr/expression.hpp"

namespace runnel {
namespace {

/// A tile has this many items for each thread, or half as many if its states would not fit shared
/// memory.
constexpr int64_t items_per_thread = 8;

}  // namespace

Segments::Segments(Device& device, Array offsets, int64_t terms, std::string alarm)
    : device_(device),
      offsets_(std::move(offsets)),
      terms_(terms),
      alarm_(std::move(alarm)),
      tile_rows_(find_tiles(items_per_thread)) {}

Array Segments::find_tiles(int64_t per_thread) const {
    const int64_t items = terms_ + offsets_.size() - 1;
    if (items > max_array_elements) {
        throw_input_error("{} rows and {} entries are too many; together they may be {}",
                          offsets_.size() - 1, terms_, max_array_elements);
    }
    const int64_t tile_size = ArrayKernel::threads * per_thread;
    return ArrayKernel(device_, "ops/primitives/segment_tiles.glsl")
        .gather("offsets", offsets_)
        .set("term_count", terms_)
        .set("tile_size", tile_size)
        .alarm(alarm_)
        .each(DType::int32, {ceil_div(items, tile_size) + 1}, 32);
}

Array Segments::run(const Work& work) const {
    const DType state = work.combiner.state_dtype();
    const int64_t per_thread = size_of(state) > 8 ? items_per_thread / 2 : items_per_thread;
    const Array tile_rows = per_thread == items_per_thread ? tile_rows_ : find_tiles(per_thread);
    const int64_t count = tile_rows.size() - 1;
    Array result = device_.engine().allocate_pooled(work.dtype, {offsets_.size() - 1});
    // Each tile has two partial results: for the rows that cross its start and its end.
    const Array parts = device_.engine().allocate_pooled(state, {count, 2});
    const auto kernel = [&](const char* path) {
        ArrayKernel made(device_, path);
        work.combiner.add_to(made, work.values.dtype(), work.dtype);
        made.slot("MEAN", flag(work.averaged))
            .slot("PERTHREAD", per_thread)
            .gather("offsets", offsets_)
            .gather("tile_rows", tile_rows)
            .scatter("result", result)
            .set("term_count", terms_)
            .alarm(alarm_);
        return made;
    };
    ArrayKernel tiles = kernel("ops/primitives/segment_reduce.comp");
    if (work.factors)
        tiles.gather("columns", work.factors->first).gather("x", work.factors->second);
    tiles.slot("SPARSE", flag(work.factors.has_value()))
        .gather("values", work.values)
        .scatter("parts", parts)
        .run(count, 32);
    if (count == 1) return result;
    kernel("ops/primitives/segment_join.comp")
        .gather("parts", parts)
        .run(ceil_div(count, ArrayKernel::threads));
    return result;
}

Array Segments::reduce(const Array& values, Reduction reduction, DType dtype) const {
    return run({Combiner(combine_slot(reduction), values.dtype(), dtype, true), dtype, values,
                reduction == Reduction::mean});
}

Array Segments::reduce(const Array& values, const Combiner& combiner, DType dtype) const {
    return run({combiner, dtype, values});
}

Array Segments::multiply(const Array& values, const Array& columns, const Array& x,
                         DType dtype) const {
    Combiner combiner("sum", dtype, dtype);
    combiner.working = dtype;
    const auto factor = [&](const Array& array) {
        const bool kernel_converts =
            is_complex(array.dtype()) == is_complex(dtype) && !is_64_bit_integer(array.dtype());
        return kernel_converts ? array : as_dtype(device_, array, dtype);
    };
    return run({combiner, dtype, factor(values), false, std::pair(columns, factor(x))});
}

}  // namespace runnel
