// Each thread keeps a few elements in registers, a group's width apart. The group stages the other
// elements through shared memory a tile at a time, so one shared load serves all of a thread's
// elements. Only a short tile, or one that holds the group's own elements, pays for any test.
#include "../compute/linear.glsl"
#include "outputs.glsl"
#include "own.glsl"

layout(local_size_x = $THREADS) in;

shared rn_Other rn_tile[$THREADS];

void main() {
    const int group_size = $THREADS * $HELD;
    int thread = int(gl_LocalInvocationID.x);
    int group_first = int(rn_group_index()) * group_size;
    if (group_first >= rn_rows) return;
    rn_start_clock();
    // Threads past the end repeat the last element.
#each E < $HELD
    rn_Own own$E = rn_load_own(rn_first_row + min(group_first + $E * $THREADS + thread, rn_rows - 1));
    rn_cell = ivec3(own$E.index, 0, 0);
    $TOTAL total$E = rn_total_so_far();
#end

    for (int first = rn_first_other; first < rn_end_other; first += $THREADS) {
        barrier();
        rn_tile[thread] = rn_load_other(min(first + thread, rn_end_other - 1));
        barrier();
#each E < $HELD
        $TOTAL sum$E = $TOTAL(0);
#end
        int count = min($THREADS, rn_end_other - first);
        int from_own = first - rn_first_row - group_first;
        if (count == $THREADS && (from_own <= -$THREADS || from_own >= group_size)) {
            for (int slot = 0; slot < $THREADS; slot += $UNROLL) {
#each U < $UNROLL
                rn_Other fields$U = rn_tile[slot + $U];
#each E < $HELD
                sum$E += rn_pair_of(own$E, fields$U, first + slot + $U);
#end
#end
            }
        } else {
            for (int slot = 0; slot < count; ++slot) {
                rn_Other fields = rn_tile[slot];
#each E < $HELD
                if (first + slot != own$E.index) sum$E += rn_pair_of(own$E, fields, first + slot);
#end
            }
        }
#each E < $HELD
        total$E += sum$E;
#end
    }

#each E < $HELD
    if (group_first + $E * $THREADS + thread < rn_rows) {
        rn_store_rn_total(own$E.index - rn_first_row, total$E);
    }
#end
    rn_report_faults();
}
