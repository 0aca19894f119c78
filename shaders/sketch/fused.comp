// Several time steps of a 2-D stencil per trip to memory.
//
// A strip is a row of lanes, each holding four cells side by side, and it marches down a band of
// the grid. Every row that it loads passes through a pipeline of time levels: each level keeps its
// last few rows in registers, computes one row from them, and hands that to the next level. Cells
// to the left and right come from the neighbouring lanes. Each level spoils one margin at the ends
// of the strip and of the band, so strips and bands overlap by that halo.

// Rows stay in registers only if every call is inlined. Other compilers ignore the pragma.
#pragma optionNV(inline all)
#include "../compute/linear.glsl"
#include "fused_memory.glsl"
#include "fused_view.glsl"

layout(local_size_x = $THREADS) in;

uniform int rn_band_rows;

const int rn_halo = $DEPTH * rn_margin;
const int rn_halo_lanes = (rn_halo + 3) / 4;
const int rn_strip_cells = 4 * ($LANES - 2 * rn_halo_lanes);

int rn_lane;
// The row that is moving through the levels.
rn_Quad rn_in_hand;

#each NEARBY
#each LEVEL < $DEPTH
$STORED rn_kept$LEVEL_$NAME[2 * rn_margin][rn_row_cells];
#end
#if !$SHUFFLES
// A place for each level, so that one barrier a level is enough.
shared $STORED rn_posted_$NAME[$DEPTH * 2 * rn_margin * $LANES];
#endif
#end

// Puts the row in hand, with margins from the neighbouring lanes, at the bottom of the view.
void rn_exchange(int level) {
    const int newest = 2 * rn_margin;
#if !$SHUFFLES
    int posts = level * 2 * rn_margin * $LANES;
#each NEARBY
#each X < $MARGIN
    rn_posted_$NAME[posts + 2 * $X * $LANES + rn_lane] = rn_in_hand.$NAME_cells[4 - rn_margin + $X];
    rn_posted_$NAME[posts + (2 * $X + 1) * $LANES + rn_lane] = rn_in_hand.$NAME_cells[$X];
#end
#end
    memoryBarrierShared();
    barrier();
#endif
#each NEARBY
#each SLOT < 4
    rn_view_$NAME[newest][rn_margin + $SLOT] = rn_in_hand.$NAME_cells[$SLOT];
#end
#each X < $MARGIN
#if $SHUFFLES
    rn_view_$NAME[newest][$X] = subgroupShuffleUp(rn_in_hand.$NAME_cells[4 - rn_margin + $X], 1u);
    rn_view_$NAME[newest][rn_margin + 4 + $X] = subgroupShuffleDown(rn_in_hand.$NAME_cells[$X], 1u);
#else
    rn_view_$NAME[newest][$X] = rn_posted_$NAME[posts + 2 * $X * $LANES + max(rn_lane - 1, 0)];
    rn_view_$NAME[newest][rn_margin + 4 + $X] =
        rn_posted_$NAME[posts + (2 * $X + 1) * $LANES + min(rn_lane + 1, $LANES - 1)];
#endif
#end
#end
}

// Computes the middle row of the view, which lags `spoiled` rows behind `loaded_y`. `loaded_rows`
// counts those before it in the band.
void rn_compute_row(int spoiled, int loaded_y, int loaded_rows) {
    int y = loaded_y - spoiled + (loaded_y < spoiled ? rn_grid.y : 0);
#each NEARBY
    rn_apply_row_edges_$NAME(y);
#end
#each SLOT < 4
    rn_slot = $SLOT;
    rn_cell = ivec3(rn_columns[$SLOT], y, 0);
#each NEARBY
    rn_in_hand.$NAME_cells[$SLOT] = rn_view_$NAME[rn_margin][rn_margin + $SLOT];
#end
#if $GUARDED
    // Spoiled values could send the user's loops and indices anywhere.
    if (loaded_rows >= 2 * spoiled && 4 * rn_lane + $SLOT >= spoiled &&
        4 * rn_lane + $SLOT < 4 * $LANES - spoiled)
#endif
    {
        rn_update_cell();
#each OUTPUT
        rn_in_hand.$NAME_cells[$SLOT] = rn_hold_$NAME(rn_next_$NAME);
#end
    }
#end
    rn_tick();
}

void rn_run_levels(int loaded_y, int loaded_rows) {
    rn_start_clock();
#each LEVEL < $DEPTH
    rn_exchange($LEVEL);
#each NEARBY
#each Y < $KEPTROWS
    rn_view_$NAME[$Y] = rn_kept$LEVEL_$NAME[$Y];
#end
#each Y < $KEPTROWS
    rn_kept$LEVEL_$NAME[$Y] = rn_view_$NAME[$Y + 1];
#end
#end
    rn_compute_row(($LEVEL + 1) * rn_margin, loaded_y, loaded_rows);
#end
}

int rn_wrapped_row(int y) {
    return y + (y < 0 ? rn_grid.y : y >= rn_grid.y ? -rn_grid.y : 0);
}

// Unrolled so that rows are loaded ahead of their use, and kept rows rotate without being moved.
void rn_march(bool meets_edges, int x, int top, int rows) {
    rn_meets_edges = meets_edges;
    bool stores = rn_lane >= rn_halo_lanes && rn_lane < $LANES - rn_halo_lanes && x < rn_grid.x;
    int first_y = top - rn_halo;
    int last = rows + 2 * rn_halo - 1;
#each AHEAD < $UNROLL
    rn_Quad ahead$AHEAD = rn_load_quad(rn_wrapped_row(first_y + min($AHEAD, last)));
#end
    for (int done = 0; done <= last; done += $UNROLL) {
#each AHEAD < $UNROLL
        {
            int row = done + $AHEAD;
            rn_in_hand = ahead$AHEAD;
            ahead$AHEAD = rn_load_quad(rn_wrapped_row(first_y + min(row + $UNROLL, last)));
            rn_run_levels(rn_wrapped_row(first_y + row), row <= last ? row : -1);
            if (stores && row >= 2 * rn_halo && row <= last) {
                rn_store_quad(x, top + row - 2 * rn_halo, rn_in_hand);
            }
        }
#end
    }
}

void main() {
#if $SHUFFLES
    rn_lane = int(gl_SubgroupInvocationID);
    int task = int(rn_group_index() * $STRIPSu + gl_SubgroupID);
#else
    rn_lane = int(gl_LocalInvocationID.x);
    int task = int(rn_group_index());
#endif
    const int strips = (rn_grid.x + rn_strip_cells - 1) / rn_strip_cells;
    int rows_above = task / strips * rn_band_rows;
    if (rows_above >= rn_rows) return;
    int top = rn_first_row + rows_above;
    int rows = min(rn_band_rows, rn_rows - rows_above);
    int left = task % strips * rn_strip_cells - 4 * rn_halo_lanes;
    int x = left + 4 * rn_lane;
#each SLOT < 4
    rn_columns[$SLOT] =
        rn_grid.x % 4 == 0 ? rn_modulo(x, rn_grid.x) + $SLOT : rn_modulo(x + $SLOT, rn_grid.x);
#end

#each NEARBY
#each LEVEL < $DEPTH
#each Y < $KEPTROWS
#each X < $ROWCELLS
    rn_kept$LEVEL_$NAME[$Y][$X] = $STORED(0);
#end
#end
#end
#end

#if $SPLITS
    if (left >= 0 && left + 4 * $LANES <= rn_grid.x && top >= rn_halo &&
        top + rows + rn_halo <= rn_grid.y) {
        rn_march(false, x, top, rows);
    } else
#endif
    {
        rn_march(true, x, top, rows);
    }
    rn_report_faults();
}
