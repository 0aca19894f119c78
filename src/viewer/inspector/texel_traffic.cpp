#include "viewer/inspector/texel_traffic.hpp"

#include <algorithm>

#include "runnel/compute/device_limits.hpp"
#include "runnel/core/named.hpp"
#include "runnel/sketch/binding/reach.hpp"
#include "runnel/sketch/passes/data_flow.hpp"

namespace runnel::viewer {
namespace {

/// The coordinate that a read at `at` fetches, by the rules of sketch/codegen/grid.glsl. A constant
/// edge fetches as a clamped one does, and then replaces the value.
int64_t within_edges(int64_t at, int64_t size, const std::array<Edge, 2>& edges) {
    const auto modulo = [](int64_t value, int64_t period) {
        return (value % period + period) % period;
    };
    switch (edges.at(at < 0 ? 0 : 1).kind) {
        case Edge::Kind::wrap: return modulo(at, size);
        case Edge::Kind::mirror: return std::min(modulo(at, 2 * size), modulo(-1 - at, 2 * size));
        default: return std::clamp<int64_t>(at, 0, size - 1);
    }
}

void add_reads(const FieldLayout& field, const CellIndex& cell, const OffsetBox& box,
               std::set<int64_t>& cells) {
    const TexelLayout layout(field.grid);
    const auto moved = [&](size_t axis, int offset) {
        return within_edges(cell.at(axis) + offset, field.grid.size.at(axis), field.edges.at(axis));
    };
    for (int z = box.low[2]; z <= box.high[2]; ++z) {
        for (int y = box.low[1]; y <= box.high[1]; ++y) {
            for (int x = box.low[0]; x <= box.high[0]; ++x)
                cells.insert(layout.index_of({moved(0, x), moved(1, y), moved(2, z)}));
        }
    }
}

}  // namespace

TexelLayout::TexelLayout(const Grid& cells) : grid(cells) {
    const std::array<int, 2> extent = packed_extent(grid.cells());
    width = extent[0];
    height = extent[1];
}

int64_t TexelLayout::index_of(const CellIndex& cell) const {
    return (cell[2] * grid.size[1] + cell[1]) * grid.size[0] + cell[0];
}

CellIndex TexelLayout::cell_at(int64_t index) const {
    const int64_t line = index / grid.size[0];
    return {index % grid.size[0], line % grid.size[1], line / grid.size[1]};
}

std::set<int64_t> TexelTraffic::texels_read() const {
    std::set<int64_t> texels;
    for (const int64_t cell : cells_read) texels.insert(cell / 4);
    return texels;
}

TexelTraffic texel_traffic(const Sketch& sketch, const PassPlan& pass, const FieldLayout& field,
                           int64_t texel) {
    const BoundPass& bound = pass.bound;
    TexelTraffic traffic{find_named(bound.written, field.name) != nullptr};
    traffic.reads_anywhere = find_named(bound.anywhere, field.name) != nullptr ||
                             find_named(bound.others, field.name) != nullptr;
    if (find_named(bound.nearby, field.name) == nullptr || field.grid != bound.grid ||
        !fields_read_by(sketch, pass).contains(field.name))
        return traffic;
    std::vector<OffsetBox> boxes = boxes_read(bound, field.name);
    // The first box is the cell itself, which is fetched only if `next` may keep its value.
    const bool keeps_value = traffic.writes && !bound.code.results.overwritten.contains(field.name);
    if (!keeps_value && boxes.size() > 1) boxes.erase(boxes.begin());
    const TexelLayout layout(field.grid);
    for (int64_t index = 4 * texel; index < std::min(4 * texel + 4, field.grid.cells()); ++index) {
        for (const OffsetBox& box : boxes)
            add_reads(field, layout.cell_at(index), box, traffic.cells_read);
    }
    return traffic;
}

}  // namespace runnel::viewer
