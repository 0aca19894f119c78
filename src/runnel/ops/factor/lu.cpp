#include "runnel/ops/factor/lu.hpp"

#include "runnel/core/fail.hpp"
#include "runnel/ops/expr/expression_kernel.hpp"
#include "runnel/ops/factor/panels.hpp"
#include "runnel/ops/factor/team_kernel.hpp"
#include "runnel/ops/factor/triangles.hpp"

namespace runnel {
namespace factor {
namespace {

constexpr int64_t max_lu_panel_width = 32;

void require_within_loop_cap(const Device& device, int64_t rows, int64_t team) {
    // lu_column.comp goes down the column twice.
    const int64_t max_rows = (gl::capped_loop_passes + 1) / 4 * team;
    if (device.engine().capabilities().quirks.loop_cap && rows > max_rows)
        throw_input_error("lu: the matrix has {} rows, and this driver allows {}", rows, max_rows);
}

/// Factors the block's panel that starts at `first`, and returns its width.
int64_t eliminate_panel(Device& device, const Matrices& a, const Matrices& all_pivots,
                        IndexRange block, int64_t first) {
    const PanelLayout layout =
        lay_out_panel(device.engine().capabilities(), a, first, max_lu_panel_width);
    const int64_t rows = a.rows - first;
    const int64_t width = std::min(layout.width, block.end() - first);
    const Matrices panel = a.block(first, first, rows, width);
    const Matrices pivots = all_pivots.block(first, 0, width, 1);
    require_within_loop_cap(device, rows, layout.team);
    const bool in_registers = layout.rows_per_thread > 0;
    TeamKernel kernel(device, in_registers ? "lu_panel.comp" : "lu_column.comp", a.dtype(),
                      layout.team);
    if (in_registers)
        kernel.slot("ROWS", layout.rows_per_thread).slot("WIDTH", layout.width).set("width", width);
    kernel.set("rows", rows)
        .set("first_row", first)
        .writes("pivots", pivots)
        .writes("panel", panel)
        .run(rows * width * layout.width);

    const int64_t begin = first == block.first ? first + width : block.first;
    TeamKernel(device, "lu_update.comp", a.dtype(), layout.team)
        .slot("WIDTH", layout.width)
        .set("rows", rows)
        .set("width", width)
        .set("first_row", first)
        .set("panel_column", first - begin)
        .reads("pivots", pivots)
        .reads("panel", panel)
        .run_on_columns(a.block(first, begin, rows, block.end() - begin), 1, rows * layout.width,
                        true);
    return width;
}

void swap_rows(Device& device, const Matrices& pivots, IndexRange block, const Matrices& target) {
    const int64_t team = team_for(pivots.rows, block_width);
    TeamKernel(device, "lu_swap.comp", target.dtype(), team)
        .slot("WIDTH", team)
        .set("width", block.count)
        .set("first_row", block.first)
        .reads("pivots", pivots.block(block.first, 0, block.count, 1))
        .run_on_columns(target, 4, team * block.count);
}

void eliminate_block(Device& device, const Matrices& a, const Matrices& pivots, IndexRange block) {
    for (int64_t first = block.first; first < block.end();)
        first += eliminate_panel(device, a, pivots, block, first);
    const Matrices rest = a.from(block.first, block.end());
    const Matrices l = a.block(block.first, block.first, rest.rows, block.count);
    const Matrices u = rest.block(0, 0, block.count, rest.columns);
    swap_rows(device, pivots, block, rest);
    substitute(device, {l.block(0, 0, block.count, block.count), Triangle::lower, Diagonal::ones},
               u);
    multiply(device, rest.from(block.count, 0), l.from(block.count, 0), u, -1, 1);
}

}  // namespace

Matrices eliminate(Device& device, const Matrices& a, int64_t steps, bool keeps_l) {
    Matrices pivots =
        Matrices::of(device.engine().allocate_pooled(DType::int32, {a.count, steps, 1}));
    for (int64_t first = 0; first < steps; first += block_width) {
        const IndexRange block{first, std::min(block_width, steps - first)};
        eliminate_block(device, a, pivots, block);
        if (keeps_l) swap_rows(device, pivots, block, a.block(first, 0, a.rows - first, first));
    }
    return pivots;
}

}  // namespace factor

LuFactors lu(Device& device, const Expr& a) {
    using namespace factor;
    auto [stack, rows, columns] = matrix_shape("lu", a);
    const Matrices work =
        Matrices::by_columns(device, working_dtype(a.dtype()), element_count(stack), rows, columns);
    assign(device, work.strided(stack), a);
    const Matrices pivots = eliminate(device, work, std::min(rows, columns), true);
    const Array packed = evaluate(device, work.values(stack));
    stack.push_back(pivots.rows);
    return {packed, pivots.array.reshaped(stack)};
}

}  // namespace runnel
