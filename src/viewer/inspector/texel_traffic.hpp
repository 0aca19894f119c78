#pragma once

#include <set>

#include "runnel/render/lattice.hpp"
#include "runnel/sketch/plan/pass_plan.hpp"

namespace runnel::viewer {

/// Where a field's cells lie in a packed texture, as shaders/compute/packed.glsl reads them.
struct TexelLayout {
    explicit TexelLayout(const Grid& cells);

    int64_t index_of(const CellIndex& cell) const;
    CellIndex cell_at(int64_t index) const;
    int64_t texels() const { return (grid.cells() + 3) / 4; }

    Grid grid;
    /// The texture's size.
    int64_t width = 1;
    int64_t height = 1;
};

/// What the fragment that draws one texel of a pass's results does with one field.
struct TexelTraffic {
    bool writes = false;
    /// The indices of the cells that it reads, where the code's offsets tell.
    std::set<int64_t> cells_read;
    /// It also reads at places that are known only when it runs.
    bool reads_anywhere = false;

    std::set<int64_t> texels_read() const;
};

/// The field must have the pass's grid, unless the pass only reads it anywhere.
TexelTraffic texel_traffic(const Sketch& sketch, const PassPlan& pass, const FieldLayout& field,
                           int64_t texel);

}  // namespace runnel::viewer
