// Several time steps of a stencil per trip to memory.
//
// A strip is a row of lanes, each holding four cells side by side, and it marches down a band of
// the grid. Every row that it loads passes through a pipeline of time levels: each level keeps its
// last few rows in registers, computes one row from them, and hands that to the next level. Cells
// to the left and right come from the neighbouring lanes. At the ends of the strip and of the
// band, each level leaves one more margin of cells invalid, so strips and bands overlap by a halo.
//
// In 3-D, a row is a slice of the grid, and a strip has several lines of lanes, which make one group
// and pass cells through shared memory. The outer lines are halo too.

// Rows stay in registers only if every call is inlined. Other compilers ignore the pragma.
#pragma optionNV(inline all)
#if $ROLLED
#pragma optionNV(unroll all)
#endif
layout(local_size_x = $THREADS) in;

#include "../../compute/linear.glsl"
#include "fused_memory.glsl"
#include "fused_view.glsl"
#include "fused_exchange.glsl"

uniform int rn_band_rows;

const int rn_halo = $DEPTH * rn_margin;
const int rn_halo_lanes = (rn_halo + 3) / 4;
const int rn_strip_cells = 4 * ($LANES - 2 * rn_halo_lanes);
const int rn_halo_lines = $RANK == 3 ? rn_halo : 0;
const int rn_strip_lines = $LINES - 2 * rn_halo_lines;

// Computes the middle row of the view, which lags `invalid_halo` rows behind `loaded_row`.
// `loaded_rows` counts the rows that the band has loaded before that one.
void rn_compute_row(int invalid_halo, int loaded_row, int loaded_rows) {
    int row = loaded_row - invalid_halo + (loaded_row < invalid_halo ? rn_grid.$DOWN : 0);
#each NEARBY
    rn_apply_row_edges_$NAME(row);
#end
#each SLOT < 4
    rn_slot = $SLOT;
    rn_cell = rn_cell_at($SLOT, row);
#each NEARBY
    rn_current_row.$NAME_cells[$SLOT] = rn_view_$NAME[rn_margin][rn_own_cells + $SLOT];
#end
#if $GUARDED
    // Invalid values could send the user's loops and indices anywhere.
    if (loaded_rows >= 2 * invalid_halo && 4 * rn_lane + $SLOT >= invalid_halo &&
        4 * rn_lane + $SLOT < 4 * $LANES - invalid_halo &&
        ($RANK == 2 || rn_line >= invalid_halo && rn_line < $LINES - invalid_halo))
#endif
    {
        rn_update_cell();
#each OUTPUT
        rn_current_row.$NAME_cells[$SLOT] = rn_hold_$NAME(rn_next_$NAME);
#end
    }
#end
    rn_tick();
}

void rn_run_level(int level, int loaded_row, int loaded_rows) {
#each NEARBY
#each Y < $KEPTROWS
    rn_view_$NAME[$Y] = rn_kept_$NAME[level][$Y];
#end
#each SLOT < 4
    rn_view_$NAME[2 * rn_margin][rn_own_cells + $SLOT] = rn_current_row.$NAME_cells[$SLOT];
#end
#end
    rn_exchange(level);
#each NEARBY
#each Y < $KEPTROWS
    rn_kept_$NAME[level][$Y] = rn_view_$NAME[$Y + 1];
#end
#end
    rn_compute_row((level + 1) * rn_margin, loaded_row, loaded_rows);
}

void rn_run_levels(int loaded_row, int loaded_rows) {
    rn_start_clock();
    rn_post_middle_rows();
#if $ROLLED
    // NVIDIA's compiler unrolls one inlined copy many times faster than it inlines them all.
    for (int level = 0; level < $DEPTH; ++level) rn_run_level(level, loaded_row, loaded_rows);
#else
#each LEVEL < $DEPTH
    rn_run_level($LEVEL, loaded_row, loaded_rows);
#end
#endif
}

int rn_wrapped_row(int row) {
    return row + (row < 0 ? rn_grid.$DOWN : row >= rn_grid.$DOWN ? -rn_grid.$DOWN : 0);
}

// Unrolled so that rows are loaded ahead of their use, and kept rows rotate without being moved.
void rn_march(bool meets_edges, bool stores, int x, int top, int rows) {
    rn_meets_edges = meets_edges;
    int first = top - rn_halo;
    int last = rows + 2 * rn_halo - 1;
#each AHEAD < $UNROLL
    rn_Quad ahead$AHEAD = rn_load_quad(rn_wrapped_row(first + min($AHEAD, last)));
#end
    for (int done = 0; done <= last; done += $UNROLL) {
#each AHEAD < $UNROLL
        {
            int row = done + $AHEAD;
            rn_current_row = ahead$AHEAD;
            ahead$AHEAD = rn_load_quad(rn_wrapped_row(first + min(row + $UNROLL, last)));
            rn_run_levels(rn_wrapped_row(first + row), row <= last ? row : -1);
            if (stores && row >= 2 * rn_halo && row <= last) {
                rn_store_quad(x, top + row - 2 * rn_halo, rn_current_row);
            }
        }
#end
    }
}

void main() {
    int thread = int(gl_LocalInvocationID.x);
#if $RANK == 2 && $SHUFFLES
    rn_lane = int(gl_SubgroupInvocationID);
    int task = int(rn_group_index() * $STRIPSu + gl_SubgroupID);
#else
    rn_lane = thread % $LANES;
    int task = int(rn_group_index());
#endif
    rn_line = $RANK == 3 ? thread / $LANES : 0;
    const int across = (rn_grid.x + rn_strip_cells - 1) / rn_strip_cells;
    const int strips = across * ($RANK == 3 ? (rn_grid.y + rn_strip_lines - 1) / rn_strip_lines : 1);
    int rows_above = task / strips * rn_band_rows;
    if (rows_above >= rn_rows) return;
    int top = rn_first_row + rows_above;
    int rows = min(rn_band_rows, rn_rows - rows_above);
    int left = task % across * rn_strip_cells - 4 * rn_halo_lanes;
    int x = left + 4 * rn_lane;
    int y = task % strips / across * rn_strip_lines - rn_halo_lines + rn_line;
    rn_y = rn_modulo(y, rn_grid.y);
    bool stores = rn_lane >= rn_halo_lanes && rn_lane < $LANES - rn_halo_lanes && x < rn_grid.x &&
                  rn_line >= rn_halo_lines && rn_line < $LINES - rn_halo_lines && y < rn_grid.y;
#each SLOT < 4
    rn_columns[$SLOT] =
        rn_grid.x % 4 == 0 ? rn_modulo(x, rn_grid.x) + $SLOT : rn_modulo(x + $SLOT, rn_grid.x);
#end

#each NEARBY
#each LEVEL < $DEPTH
#each Y < $KEPTROWS
#each X < $ROWCELLS
    rn_kept_$NAME[$LEVEL][$Y][$X] = $STORED(0);
#end
#end
#end
#end

#if $SPLITS
    if (($RANK == 3 || left >= 0 && left + 4 * $LANES <= rn_grid.x) && top >= rn_halo &&
        top + rows + rn_halo <= rn_grid.$DOWN) {
        rn_march(false, stores, x, top, rows);
    } else
#endif
    {
        rn_march(true, stores, x, top, rows);
    }
    rn_report_faults();
}
