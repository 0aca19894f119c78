// Finds the elements that are not 0. The input is read once, and leaves a bit for each element.
#include "runnel/ops/array/ndarray.hpp"
#include "runnel/ops/expr/expression_kernel.hpp"
#include "runnel/ops/primitives/combiner.hpp"
#include "runnel/ops/primitives/reduce_spec.hpp"

namespace runnel {

Array flat_nonzero(const NdArray& array) {
    Device& device = array.device();
    Engine& engine = device.engine();
    if (array.size() == 0) return engine.allocate_pooled(DType::int32, {0});
    constexpr int64_t bits_per_word = 32;
    const int64_t tiles = ceil_div(array.size(), bits_per_word * ArrayKernel::threads);
    const Array marks = engine.allocate_pooled(DType::uint32, {tiles * ArrayKernel::threads});
    const Array counts = engine.allocate_pooled(DType::int32, {tiles});
    ArrayKernel marker(device, "ops/primitives/nonzero_marks.comp");
    const int64_t work = read_expression(device, marker, "x", array);
    marker.slot("BATCH", batch_size(device, work))
        .scatter("marks", marks)
        .scatter("counts", counts)
        .run(tiles, bits_per_word * work);

    const Array ends = tiles == 1 ? counts
                                  : scan_lines(device, "nonzero", {.x = counts, .wraps = true},
                                               {1, tiles, 1}, DType::int32);
    const int32_t count = download(NdArray(device, ends)[{int64_t{-1}}]).values<int32_t>()[0];
    Array indices = engine.allocate_pooled(DType::int32, {count});
    ArrayKernel(device, "ops/primitives/nonzero_indices.comp")
        .gather("marks", marks)
        .gather("ends", ends)
        .scatter("result", indices)
        .run(count == 0 ? 0 : tiles, bits_per_word);
    return indices;
}

}  // namespace runnel
