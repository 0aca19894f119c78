#include "runnel/ops/primitives/segments.hpp"

#include "runnel/compute/engine.hpp"
#include "runnel/core/fail.hpp"

namespace runnel {
namespace {

/// This must match ops/primitives/segments.glsl.
constexpr int64_t segment_tile_size = 2048;

Array find_tiles(Device& device, const Array& offsets, int64_t terms, const std::string& alarm) {
    const int64_t items = terms + offsets.size() - 1;
    if (items > max_array_elements) {
        throw_input_error("{} rows and {} entries are too many; together they may be {}",
                          offsets.size() - 1, terms, max_array_elements);
    }
    return ArrayKernel(device, "ops/primitives/segment_tiles.glsl")
        .gather("offsets", offsets)
        .set("term_count", terms)
        .alarm(alarm)
        .each(DType::int32, {ceil_div(items, segment_tile_size) + 1}, 32);
}

}  // namespace

Segments::Segments(Device& device, Array offsets, int64_t terms, std::string alarm)
    : device_(device),
      offsets_(std::move(offsets)),
      terms_(terms),
      alarm_(std::move(alarm)),
      tile_rows_(find_tiles(device, offsets_, terms, alarm_)) {}

ArrayKernel Segments::kernel(const char* path, const Work& work) const {
    ArrayKernel made(device_, path);
    made.slot("COMBINE", combine_slot(work.reduction))
        .slot("MEAN", flag(work.reduction == Reduction::mean))
        .slot("WHOLE", flag(is_integer(work.dtype)))
        .slot("ACC", glsl_type(work.accumulated))
        .slot("RESULT", glsl_type(work.dtype))
        .gather("offsets", offsets_)
        .gather("tile_rows", tile_rows_)
        .set("term_count", terms_)
        .alarm(alarm_);
    return made;
}

Array Segments::run(ArrayKernel& tiles, const Work& work) const {
    const int64_t count = tile_rows_.size() - 1;
    Array result = device_.engine().allocate_pooled(work.dtype, {offsets_.size() - 1});
    // Each tile has two partial results: for the rows that cross its start and its end.
    const Array parts = device_.engine().allocate_pooled(work.accumulated, {count, 2});
    tiles.scatter("result", result).scatter("parts", parts).run(count, 32);
    if (count == 1) return result;
    kernel("ops/primitives/segment_join.comp", work)
        .gather("parts", parts)
        .scatter("result", result)
        .run(ceil_div(count, ArrayKernel::threads));
    return result;
}

Array Segments::reduce(const Array& values, Reduction reduction, DType dtype) const {
    const Work work{reduction, dtype == DType::complex64 ? dtype : DType::float64, dtype};
    ArrayKernel tiles = kernel("ops/primitives/segment_reduce.comp", work);
    return run(tiles.slot("SPARSE", flag(false)).gather("values", values), work);
}

Array Segments::multiply(const Array& values, const Array& columns, const Array& x,
                         DType dtype) const {
    const Work work{Reduction::sum, dtype, dtype};
    ArrayKernel tiles = kernel("ops/primitives/segment_reduce.comp", work);
    return run(tiles.slot("SPARSE", flag(true))
                   .gather("values", values)
                   .gather("columns", columns)
                   .gather("x", x),
               work);
}

}  // namespace runnel
