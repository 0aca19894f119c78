// A team is `lanes` neighboring threads that share one item of work, such as a row or a matrix.
// `lanes` is a power of two, up to the whole group.

uniform int lanes;
uniform int teams;

int lane_of(int thread) { return thread & (lanes - 1); }
// The last group may have teams past the end. They must still reach every barrier.
int team_of(int group, int thread) { return group * (threads / lanes) + thread / lanes; }

#ifdef team_value
#ifndef team_join
#define team_join(a, b) ((a) + (b))
#endif
shared team_value team_slots[threads];

// Gives each thread its team's values joined, by default added. Every thread of the group must call
// it.
team_value team_total(int thread, team_value own) {
    int lane = lane_of(thread);
    team_slots[thread] = own;
    barrier();
    for (int width = lanes; width > 1;) {
        int kept = max(width >> 2, 1);
        if (lane < kept) {
            own = team_join(own, team_slots[thread + kept]);
            if (width > 2) {
                team_value others =
                    team_join(team_slots[thread + 2 * kept], team_slots[thread + 3 * kept]);
                own = team_join(own, others);
            }
            team_slots[thread] = own;
        }
        barrier();
        width = kept;
    }
    team_value total = team_slots[thread - lane];
    // Without this, llvmpipe can put that load off until the next call has overwritten the slot.
    memoryBarrierShared();
    barrier();
    return total;
}
#endif
