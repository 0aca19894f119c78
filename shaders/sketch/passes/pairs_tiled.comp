// Each thread keeps a few elements in registers, a team's width apart. The group stages the other
// elements through shared memory a tile at a time, so one shared load serves all of a thread's
// elements. Its teams hold the same elements, and each takes one part of every tile. Only a short
// part, or one that holds the group's own elements, pays for any test. With slices, several
// groups hold the same elements, and take the tiles in turn.
#include "../../compute/linear.glsl"
#include "pair_totals.glsl"

layout(local_size_x = $THREADS) in;

// As rn_Other, but with doubles held as words.
struct rn_Tiled {
#each OTHER
    $STORED $NAME;
#end
#if $NOOTHERS
    int rn_nothing;
#endif
};
shared rn_Tiled rn_tile[$THREADS];

void rn_put_in_tile(int slot, rn_Other fields) {
    rn_Tiled held;
#each OTHER
    held.$NAME = $HOLD(fields.$NAME);
#end
    rn_tile[slot] = held;
}

rn_Other rn_from_tile(int slot) {
    rn_Tiled held = rn_tile[slot];
    rn_Other fields;
#each OTHER
    fields.$NAME = $RELEASE(held.$NAME);
#end
    return fields;
}

#if $TEAMS > 1
shared $TOTAL rn_team_totals[$THREADS];

// Adds up the teams' totals in a fixed order. Only the first team gets the result.
$TOTAL rn_over_teams($TOTAL total, int thread) {
    barrier();
    rn_team_totals[thread] = total;
    barrier();
    if (thread >= $WIDTH) return total;
    for (int team = 1; team < $TEAMS; ++team) RN_ADD(total, rn_team_totals[team * $WIDTH + thread]);
    return total;
}
#endif

void main() {
    const int group_size = $WIDTH * $HELD;
    int thread = int(gl_LocalInvocationID.x);
    int lane = $TEAMS > 1 ? thread % $WIDTH : thread;
    int part = thread - lane;
    int group_first = int(rn_group_index() / $SLICESu) * group_size;
    int first_tile = rn_first_other;
#if $SLICES > 1
    rn_slice = int(rn_group_index() % $SLICESu);
    first_tile += rn_slice * $THREADS;
#endif
    if (group_first >= rn_rows) return;
    rn_start_clock();
    // Threads past the end repeat the last element.
#each E < $HELD
    rn_Own own$E = rn_get_own(rn_first_row + min(group_first + $E * $WIDTH + lane, rn_rows - 1));
    rn_cell = ivec3(own$E.index, 0, 0);
    $TOTAL total$E = part == 0 ? rn_total_so_far() : RN_ZERO_TOTAL;
#end

    int group_end = rn_partners_end(rn_first_row + group_first);
    int own_end = rn_partners_end(own0.index);
    for (int tile = first_tile; tile < group_end; tile += $THREADS * $SLICES) {
        barrier();
        rn_put_in_tile(thread, rn_get_other(min(tile + thread, group_end - 1)));
        barrier();
#each E < $HELD
        $TOTAL sum$E = RN_ZERO_TOTAL;
#end
        int first = tile + part;
        int count = min($WIDTH, own_end - first);
        int from_own = first - rn_first_row - group_first;
        if (count == $WIDTH && ($TWOSETS == 1 || from_own <= -$WIDTH || from_own >= group_size)) {
            for (int slot = 0; slot < $WIDTH; slot += $UNROLL) {
#each U < $UNROLL
                rn_Other fields$U = rn_from_tile(part + slot + $U);
#each E < $HELD
                RN_ADD(sum$E, rn_pair_of(own$E, fields$U, first + slot + $U));
#end
#end
            }
        } else {
            for (int slot = 0; slot < count; ++slot) {
                rn_Other fields = rn_from_tile(part + slot);
#each E < $HELD
                if (RN_MEETS(own$E.index, first + slot)) {
                    RN_ADD(sum$E, rn_pair_of(own$E, fields, first + slot));
                }
#end
            }
        }
#each E < $HELD
        RN_ADD(total$E, sum$E);
#end
    }

#each E < $HELD
#if $TEAMS > 1
    total$E = rn_over_teams(total$E, thread);
#endif
    if (part == 0 && group_first + $E * $WIDTH + lane < rn_rows) {
        rn_use_total(own$E, own$E.index - rn_first_row, total$E);
    }
#end
    rn_report_faults();
}
