// One run of a stencil, with several cells a thread, which it moves as whole vectors.
//
// A thread loads just the vectors that the code's offsets reach, applies the boundaries to them
// once, and keeps them in a view that the code then reads. It marches down a band of rows, so what
// it loaded for the rows ahead serves again: in 3-D, a star's arm along z is a queue in registers.
// The arms across come from memory. Neighbouring threads load the same vectors at the same time, so
// the cache serves those, and the kernel needs no halo, shared memory or barrier.
#include "../../compute/linear.glsl"
#include "results.glsl"

layout(local_size_x = $THREADS) in;

uniform int rn_band_rows;

const ivec3 rn_vectors = rn_grid / ivec3($SLOTS, 1, 1);
// Where the thread is, with x counted in vectors, and which of its cells the code is working on.
ivec3 rn_vector;
int rn_slot;

#each NEARBY
// The lines along x around the thread. The compiler drops the cells that are never filled.
$STORED rn_view_$NAME[$LINECOUNT][$LINECELLS];

$TYPE rn_near_$NAME(ivec3 offset) {
    int line = $OWNLINE + offset.y + offset.z * $SLICELINES;
    return $RELEASE(rn_view_$NAME[line][$OWNCELL + rn_slot + offset.x]);
}

// Loads the vector at this offset. It lies wholly inside the grid, or wholly outside.
void rn_refill_$NAME(ivec3 offset, int line) {
    const ivec3 scale = ivec3($SLOTS, 1, 1);
    ivec3 at = rn_moved_$NAME(rn_vector, offset, rn_vectors);
    $STORED cells[$SLOTS];
    rn_get_cells_$NAME(at * scale, 0, cells);
    int edge = offset.x < 0 ? rn_low_$NAME.x : rn_high_$NAME.x;
    bool is_outside = offset.x != 0 && uint(rn_vector.x + offset.x) >= uint(rn_vectors.x);
#each SLOT < $SLOTS
    {
        $STORED value = cells[$SLOT];
        if (is_outside && edge == RN_MIRROR) value = cells[$SLOTS - 1 - $SLOT];
        if (is_outside && edge == RN_CLAMP) value = offset.x < 0 ? cells[0] : cells[$SLOTS - 1];
        rn_view_$NAME[line][$OWNCELL + offset.x * $SLOTS + $SLOT] =
            $HOLD(rn_edged_$NAME(rn_vector * scale, offset * scale, $RELEASE(value)));
    }
#end
}
#end

void rn_fetch_rows_ahead() {
#each NEARBY
#each FETCHED_$NAME
    rn_refill_$NAME(ivec3($OFFSET), $LINE);
#end
#end
}

void rn_start_band() {
#each NEARBY
#each QUEUED_$NAME
    rn_refill_$NAME(ivec3($OFFSET), $LINE);
#end
#end
    rn_fetch_rows_ahead();
}

void rn_move_down() {
    ++rn_vector[rn_row_axis];
#each NEARBY
#each QUEUED_$NAME
#each SLOT < $SLOTS
    rn_view_$NAME[$LINE][$FIRST + $SLOT] = rn_view_$NAME[$LINEAHEAD][$FIRST + $SLOT];
#end
#end
#end
    rn_fetch_rows_ahead();
}

void rn_update_vector() {
    ivec3 first = rn_vector * ivec3($SLOTS, 1, 1);
#each SLOT < $SLOTS
    rn_slot = $SLOT;
    rn_cell = first + ivec3($SLOT, 0, 0);
    rn_update_cell();
    rn_keep_slot_$SLOT();
#end
    first[rn_row_axis] -= rn_first_row;
    rn_put_results(rn_flatten(first, rn_grid), first.x);
}

void main() {
    // A group's lines of lanes lie along y. In 2-D each line therefore has a band of its own.
    const int across = (rn_vectors.x + $LANES - 1) / $LANES;
    const int down = (rn_grid.y + $LINES - 1) / $LINES;
    int group = int(rn_group_index());
    int thread = int(gl_LocalInvocationID.x);
    int x = group % across * $LANES + thread % $LANES;
    int line = ($RANK == 3 ? group / across % down : group / across) * $LINES + thread / $LANES;
    int rows_above = ($RANK == 3 ? group / across / down : line) * rn_band_rows;
    if (x >= rn_vectors.x || rows_above >= rn_rows || ($RANK == 3 && line >= rn_grid.y)) return;
    int top = rn_first_row + rows_above;
    rn_vector = $RANK == 3 ? ivec3(x, line, top) : ivec3(x, top, 0);
    rn_start_clock();
    rn_start_band();
#if $MARCHES
    for (int rows_left = min(rn_band_rows, rn_rows - rows_above);; rn_move_down()) {
        rn_update_vector();
        if (--rows_left == 0) break;
    }
#else
    rn_update_vector();
#endif
    rn_report_faults();
}
