#include "runnel/sketch/plan/halo_plan.hpp"

#include <algorithm>
#include <bit>

#include "runnel/sketch/binding/reach.hpp"

namespace runnel {
namespace {

/// Sets `inner`, `edges` and `seam_rows` for the rank that has this slab.
void cut_off_edges(HaloPlan& plan, IndexRange slab, int64_t rows) {
    const int64_t block = plan.block_rows;
    const int64_t first = round_up(slab.first, block);
    const int64_t end = std::min(rows, round_up(slab.end(), block));
    if (slab.count == 0 || first >= end) return;
    plan.inner = {first, end - first};
    if (plan.items.empty()) return;
    const int64_t inner_first = round_up(slab.first + plan.depth, block);
    const int64_t reach = slab.end() - plan.depth;
    const int64_t inner_end = reach == rows ? rows : reach / block * block;
    const auto add_edge = [&](int64_t from, int64_t to) {
        if (from == to) return;
        plan.edges.push_back({{from, to - from}, plan.seam_rows});
        plan.seam_rows += to - from + 2 * plan.depth;
    };
    if (inner_first >= inner_end) {
        plan.inner.count = 0;
        return add_edge(first, end);
    }
    plan.inner = {inner_first, inner_end - inner_first};
    add_edge(first, inner_first);
    add_edge(inner_end, end);
}

/// Adds the moves that fill the seam of the rank `reader`, as far as this rank has a part in them.
void add_moves(HaloPlan& plan, const Partition& partition, int64_t rows, int reader) {
    const IndexRange slab = partition.is_split() ? partition.slabs->at(reader) : partition.own;
    HaloPlan theirs{plan.items, plan.depth, plan.block_rows};
    cut_off_edges(theirs, slab, rows);
    for (const auto& [edge, seam_row] : theirs.edges) {
        const int64_t start = edge.first - plan.depth;
        for (int64_t at = start; at < edge.end() + plan.depth;) {
            // Fused kernels read the grid as a torus, whatever its boundaries.
            const int64_t row = (at % rows + rows) % rows;
            const int owner = partition.is_split() ? partition.owner_of(row) : reader;
            const int64_t owned = partition.is_split() ? partition.slabs->at(owner).end() : rows;
            RowMove move{owner, row, seam_row + at - start,
                         std::min(owned - row, edge.end() + plan.depth - at),
                         at < slab.first ? 0 : 1};
            const bool is_message = owner != reader || (partition.sends_to_itself && at != row);
            if (reader == partition.rank)
                (is_message ? plan.received : plan.copied).push_back(move);
            move.rank = reader;
            if (is_message && owner == partition.rank) plan.sent.push_back(move);
            at += move.count;
        }
    }
}

std::array<ItemSet, 2> items_for_sides(const BoundPass& pass, const FieldLayout& field,
                                       const HaloPlan& plan) {
    const ItemSet all = all_items(field.type);
    const auto known = pass.items_in_other_rows.find(field.name);
    // A short grid has a row in the seam twice, and a read may find either copy.
    if (known == pass.items_in_other_rows.end() || plan.block_rows > 1 ||
        field.grid.rows() <= 4 * plan.depth) {
        return {all, all};
    }
    const int axis = field.grid.rank - 1;
    std::array<ItemSet, 2> items = known->second;
    // A mirror turns a read towards the other side.
    if (pass.radius > 1 &&
        std::ranges::count(field.edges.at(axis), Edge::Kind::mirror, &Edge::kind) > 0)
        items.fill(items[0] | items[1]);
    // Items are picked out in whole words of a line along x.
    const bool has_runs = field.grid.rank > 1 && (!field.half || field.grid.size[0] % 2 == 0);
    for (const int side : {0, 1}) {
        if (reach_of(pass, field).at(axis).at(side) == 0) items.at(side) = 0;
        if (!has_runs && items.at(side) != 0) items.at(side) = all;
    }
    return items;
}

}  // namespace

ItemSet all_items(const CellType& type) {
    return ~ItemSet{0} >> (max_array_items - (type.is_array ? type.components : 1));
}

int64_t HaloPlan::message_bytes(const FieldLayout& field, const RowMove& move) const {
    return move.count * field.grid.row_cells() * field.cell_bytes() /
           std::popcount(all_items(field.type)) * std::popcount(items.at(field.name).at(move.side));
}

HaloPlan plan_halo(const BoundPass& pass, const FieldLayouts& fields, int64_t depth,
                   int64_t block_rows) {
    HaloPlan plan{.depth = depth, .block_rows = block_rows};
    for (const FieldLayout& field : fields)
        plan.items[field.name] = items_for_sides(pass, field, plan);
    const Partition& partition = pass.partition;
    cut_off_edges(plan, partition.own, pass.grid.rows());
    const int ranks = partition.is_split() ? static_cast<int>(partition.slabs->size()) : 1;
    for (int reader = 0; reader < ranks; ++reader)
        add_moves(plan, partition, pass.grid.rows(), reader);
    return plan;
}

}  // namespace runnel
