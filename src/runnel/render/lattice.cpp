#include "runnel/render/lattice.hpp"

#include <algorithm>

#include "runnel/compute/engine.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/render/cell_source.hpp"

namespace runnel {

GridArray::GridArray(Array array, int parts) : values(std::move(array)), components(parts) {
    if (is_complex(values.dtype()) && components == 1) {
        Shape pairs = values.shape();
        pairs.push_back(components = 2);
        values = values.viewed_as(real_dtype(values.dtype()), std::move(pairs));
    }
    Shape grid = values.shape();
    const bool has_components = components == 1 || (!grid.empty() && grid.back() == components);
    if (components > 1 && has_components) grid.pop_back();
    if (!has_components || grid.empty() || grid.size() > 3) {
        throw_input_error("cannot draw {} as a grid of 1 to 3 axes with {} values a cell",
                          describe(values.shape()), components);
    }
    rank = static_cast<int>(grid.size());
    std::ranges::reverse_copy(grid, size.begin());
}

CellIndex whole_size(const GridArray& slab, const Compositor& compositor) {
    CellIndex size = slab.size;
    int64_t& rows = size.at(slab.rank - 1);
    rows = compositor.all_rows(rows);
    return size;
}

SlabLattice::SlabLattice(const Lattice& whole, const GridArray& slab, const Compositor& compositor)
    : lattice(whole) {
    const int axis = slab.rank - 1;
    const auto layers_before = [&](int64_t row) {
        const int64_t length = std::max<int64_t>(0, row - whole.first[axis]);
        return std::min(whole.count[axis], ceil_div(length, whole.stride[axis]));
    };
    const int64_t skipped = layers_before(compositor.first_row());
    lattice.count[axis] = layers_before(compositor.first_row() + slab.size[axis]) - skipped;
    lattice.first[axis] += skipped * whole.stride[axis] - compositor.first_row();
    int64_t layer_cells = 1;
    for (int inner = 0; inner < axis; ++inner) layer_cells *= whole.count[inner];
    cells = {skipped * layer_cells, lattice.count[axis] * layer_cells};
}

std::array<int, 2> slice_axes(int fixed_axis) {
    return {fixed_axis == 0 ? 1 : 0, fixed_axis == 2 ? 1 : 2};
}

Array gather(Device& device, const GridArray& field, const Lattice& lattice) {
    const auto& [first, count, stride] = lattice;
    Shape shape{count[2], count[1], count[0]};
    const int64_t cells = element_count(shape);
    if (field.components > 1) shape.push_back(field.components);
    Array result = device.allocate(field.values.dtype(), shape);
    if (cells == 0) return result;

    CellIndex steps{};
    int64_t begin = 0;
    int64_t extent = 1;
    for (int64_t axis = 0, pitch = 1; axis < 3; pitch *= field.size[axis++]) {
        const int64_t reach = (count[axis] - 1) * stride[axis];
        if (first[axis] < 0 || reach < 0 || first[axis] + reach >= field.size[axis]) {
            throw_input_error("cells {} to {} are outside an axis of {}", first[axis],
                              first[axis] + reach, field.size[axis]);
        }
        steps[axis] = count[axis] > 1 ? stride[axis] * pitch : 0;
        begin += first[axis] * pitch;
        extent += reach * pitch;
    }
    const CellSource source(device, field.values, field.components, begin, extent, 0);
    const int64_t max_cells = device.engine().window_bytes() / (result.bytes() / cells);
    for (const IndexRange& window : source.windows(0, extent)) {
        for (const auto [done, length] : split_evenly({0, cells}, max_cells)) {
            const ArrayUse part =
                writes(result).window(done * field.components, length * field.components);
            source.launch("render/gather.comp", window, length,
                          {{"gathered", part.as_words()},
                           {"first_gathered", done},
                           {"gathered_count", length},
                           {"counts", count},
                           {"steps", steps}});
        }
    }
    return result;
}

}  // namespace runnel
