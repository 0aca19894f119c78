// Several runs of one or more stencils per trip to memory.
//
// A strip is a row of lanes, each holding a few cells side by side, and it marches down a band of
// the grid. Every row that it loads goes through the stages, each of which is one run of a pass, and
// then through them all again for each further round. A stage reads the last few rows of its inputs
// from registers, and computes one row. Cells to the left and right come from the neighbouring
// lanes. At the ends of the strip and of the band, a stage leaves invalid as many cells as it
// reaches, so strips and bands overlap by a halo.
//
// In 3-D, a row is a slice of the grid, and a strip has several lines of lanes, which make one group
// and pass cells through shared memory. The outer lines are halo too. A thread may hold its slots
// in two neighbouring lines, which then need not pass cells to each other.

layout(local_size_x = $THREADS) in;

#include "../../compute/linear.glsl"
#include "fused_memory.glsl"
#include "fused_view.glsl"
#include "fused_values.glsl"

uniform int rn_band_rows;
// Set in the last launch of a run. Fields that the next round would overwrite unread are stored
// only then.
uniform bool rn_is_last;

// The cells that one round leaves invalid on the low and the high side: across, along the lines,
// and down the rows. A round's results lag as many rows behind its inputs as it reaches ahead.
const ivec3 rn_growth_low = ivec3($LOWGROWTH);
const ivec3 rn_growth_high = ivec3($HIGHGROWTH);
const ivec3 rn_halo_low = $DEPTH * rn_growth_low;
const ivec3 rn_halo_high = $DEPTH * rn_growth_high;
const int rn_first_lane = (rn_halo_low.x + $SLOTS - 1) / $SLOTS;
const int rn_strip_lanes = $LANES - rn_first_lane - (rn_halo_high.x + $SLOTS - 1) / $SLOTS;
const int rn_first_line = (rn_halo_low.y + $OWNLINES - 1) / $OWNLINES * $OWNLINES;
const int rn_strip_lines = ($LINES - rn_first_line - rn_halo_high.y) / $OWNLINES * $OWNLINES;

// The row that the band is loading, wrapped into the grid, and how many it has loaded before that.
// The count is negative in the turns that unrolling adds at the band's end.
int rn_loaded_row;
int rn_loaded_rows;

#each PART
uniform ivec4 rn_clock_$NUMBER;
ivec3 rn_time_$NUMBER;
void $RENAMEDrn_update_cell();
#end

#each STAGE
void rn_run_stage_$STAGE(int round) {
    ivec3 low_invalid = round * rn_growth_low + ivec3($LOWINVALID);
    ivec3 high_invalid = round * rn_growth_high + ivec3($HIGHINVALID);
    int lag = high_invalid.z;
    int row = rn_loaded_row - lag + (rn_loaded_row < lag ? rn_grid.$DOWN : 0);
#each INPUT_$STAGE
#each PLACE < $ITEMS
#each Y < $ROWS
    rn_view_$NAME[$PLACE][$TOP + $Y] = rn_rows_$VALUE[round][$PLACE][$TOPAGE - $Y];
#end
#end
    rn_apply_row_edges_$NAME(row);
#end
    rn_use_time(rn_time_$NUMBER);
#each OWN < $OWNLINES
#each SLOT < $SLOTS
    rn_slot = $SLOT;
    rn_own_place = $OWN;
    rn_cell = rn_cell_at($SLOT, $OWN, row);
#if $GUARDED
#each RESULT_$STAGE
#each PLACE < $ITEMS
    rn_newest_$NAME[$PLACE][$OWN][$SLOT] = $STOREDZERO;
#end
#end
    // Invalid values could send the user's loops and indices anywhere.
    if (rn_loaded_rows >= lag + low_invalid.z && $SLOTS * rn_lane + $SLOT >= low_invalid.x &&
        $SLOTS * rn_lane + $SLOT < $SLOTS * $LANES - high_invalid.x &&
        rn_line + $OWN >= low_invalid.y && rn_line + $OWN < $LINES - high_invalid.y)
#endif
    {
        $RENAMEDrn_update_cell();
#each RESULT_$STAGE
#if $DOUBLE
        rn_made$OWN$SLOT_$NAME = rn_next_$NAME;
#each PLACE < $ITEMS
        rn_newest_$NAME[$PLACE][$OWN][$SLOT] = rn_hold($ITEMOF(rn_made$OWN$SLOT_$NAME, $PLACE));
#end
#else
#each PLACE < $ITEMS
        rn_newest_$NAME[$PLACE][$OWN][$SLOT] = $ROUNDED($ITEMOF(rn_next_$NAME, $PLACE));
#end
#endif
#end
    }
#end
#end
    rn_time_$NUMBER = rn_time_after(rn_time_$NUMBER, rn_clock_$NUMBER);
#each RESULT_$STAGE
    rn_push_$VALUE(round);
#end
}
#end

// Takes the fields from rn_newest, and leaves there what the next round starts with.
void rn_run_round(int round) {
#each ENTRY
    rn_push_$VALUE(round);
#end
#each STAGE
    rn_run_stage_$STAGE(round);
#end
#each ENTRY
#each PLACE < $ITEMS
#each OWN < $OWNLINES
#each SLOT < $SLOTS
    rn_newest_$NAME[$PLACE][$OWN][$SLOT] =
        rn_rows_$LAST[round][$PLACE][$LASTAGE][rn_middle_$NAME + $OWN * $LINECELLS + $SLOT];
#end
#end
#end
#end
}

void rn_run_rounds() {
#each PART
    rn_time_$NUMBER = rn_time_of(rn_clock_$NUMBER);
#end
    rn_post_kept_rows();
#if $ROLLED
    // NVIDIA's compiler unrolls one inlined copy many times faster than it inlines them all.
    for (int round = 0; round < $DEPTH; ++round) rn_run_round(round);
#else
#each ROUND < $DEPTH
    rn_run_round($ROUND);
#end
#endif
}

// Stores the newest row of each result, if it is one of the band's own. `top_index` is that of the
// thread's first cell in the band.
void rn_put_rows(int x, int top_index, int rows, int loaded_rows) {
#each STORE
    if (uint(loaded_rows - (rn_halo_low.z + $LAG)) < uint(rows) && ($ALWAYS || rn_is_last)) {
        int index = top_index + (loaded_rows - (rn_halo_low.z + $LAG)) * rn_row_cells;
        $STORED cells[$SLOTS];
#each PLACE < $ITEMS
#each OWN < $OWNLINES
#each SLOT < $SLOTS
        cells[$SLOT] = rn_rows_$VALUE[$ROUND][$PLACE][0][rn_middle_$NAME + $OWN * $LINECELLS + $SLOT];
#end
        rn_put_cells_$TARGET(index + $OWN * rn_grid.x, x, $PLACE, cells);
#end
#end
    }
#end
}

// Of the row and its images a grid above and below, the one inside is the least as a uint.
int rn_wrapped_row(int row) {
    return int(min(min(uint(row), uint(row + rn_grid.$DOWN)), uint(row - rn_grid.$DOWN)));
}

// Unrolled so that rows are loaded ahead of their use, and kept rows rotate without being moved.
void rn_march(bool meets_edges, bool stores, int x, int top, int rows) {
    rn_meets_edges = meets_edges;
    int top_index = (top - rn_first_row) * rn_row_cells + rn_y * rn_grid.x + x;
    int first = top - rn_halo_low.z;
    int last = rn_halo_low.z + rows + rn_halo_high.z - 1;
#each AHEAD < $UNROLL
    rn_Row ahead$AHEAD = rn_get_row(rn_wrapped_row(first + min($AHEAD, last)));
#end
    for (int done = 0; done <= last; done += $UNROLL) {
#each AHEAD < $UNROLL
        {
            int row = done + $AHEAD;
            rn_take_row(ahead$AHEAD);
            ahead$AHEAD = rn_get_row(rn_wrapped_row(first + min(row + $UNROLL, last)));
            rn_loaded_row = rn_wrapped_row(first + row);
            rn_loaded_rows = row <= last ? row : -1;
            rn_run_rounds();
            if (stores) rn_put_rows(x, top_index, rows, row);
        }
#end
    }
}

void main() {
#if $RANK < 3 && $FILLSSUBGROUP
    rn_lane = int(gl_SubgroupInvocationID);
    int task = int(rn_group_index() * $STRIPSu + gl_SubgroupID);
#else
    rn_lane = int(gl_LocalInvocationID.x % $LANESu);
    int task = int(rn_group_index() * $STRIPSu + ($STRIPS > 1 ? gl_LocalInvocationID.x / $LANESu : 0u));
#endif
    rn_line = $RANK == 3 ? int(gl_LocalInvocationID.x / $LANESu) * $OWNLINES : 0;
    // Along x and y: a strip's own cells, its whole size, and the halo before its own cells.
    const ivec2 own = ivec2($SLOTS * rn_strip_lanes, rn_strip_lines);
    const ivec2 whole = ivec2($SLOTS * $LANES, $LINES);
    const ivec2 halo = ivec2($SLOTS * rn_first_lane, rn_first_line);
    // Where strips end at the edges, the outer ones store what would be their outer halo.
    const ivec2 ends = ivec2($ENDSATX, $ENDSATY);
    const ivec2 extent = ivec2(rn_grid.x, $RANK == 3 ? rn_grid.y : 1);
    const ivec2 strips = (max(extent - ends * (whole - own), 1) + own - 1) / own;
    // A grid of one axis is a single row, although its launch counts cells.
    int slab_rows = $RANK == 1 ? 1 : rn_rows;
    int rows_above = task / (strips.x * strips.y) * rn_band_rows;
    if (rows_above >= slab_rows) return;
    int top = rn_first_row + rows_above;
    int rows = min(rn_band_rows, slab_rows - rows_above);
    ivec2 strip = ivec2(task % strips.x, task / strips.x % strips.y);
    ivec2 corner = strip * own - (1 - ends) * halo;
    ivec2 place = ivec2($SLOTS * rn_lane, rn_line);
    ivec2 first = halo * (1 - ends * ivec2(equal(strip, ivec2(0))));
    ivec2 end = halo + own + whole * ends * ivec2(equal(strip, strips - 1));
    bool stores = all(greaterThanEqual(place, first)) && all(lessThan(place, min(end, extent - corner)));
    int x = corner.x + place.x;
    rn_y = rn_modulo(corner.y + place.y, extent.y);
#each SLOT < $SLOTS
    rn_columns[$SLOT] = rn_grid.x % $SLOTS == 0 ? rn_modulo(x, rn_grid.x) + $SLOT
                                                : rn_modulo(x + $SLOT, rn_grid.x);
#end
    rn_clear_values();

#if $SPLITS
    if (($RANK == 3 || corner.x > 0 && corner.x + whole.x < rn_grid.x) && top >= rn_halo_low.z &&
        top + rows + rn_halo_high.z <= rn_grid.$DOWN) {
        rn_march(false, stores, x, top, rows);
    } else
#endif
    {
        rn_march(true, stores, x, top, rows);
    }
    rn_report_faults();
}
