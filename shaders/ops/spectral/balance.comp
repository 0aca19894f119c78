// A part of one sweep of balancing, with a team for each matrix. Column i is to be multiplied, and
// row i divided, by 2 to the power that brings their norms together. Each power is read and written
// only by the thread that owns its index.
#define team_value dvec2
#include "teams.glsl"

uniform int size;
uniform int first_index;
uniform int end_index;

// This keeps the squares of an eigenvector's entries in range when the balance is undone.
const int max_power = 350;
// The norms are taken this many binary places down, so that they do not overflow.
const int headroom = 16;

void run_group(int group, int thread) {
    int first = min(team_of(group, thread), teams - 1) * size;
    int end = team_of(group, thread) < teams ? size : 0;
    int lane = lane_of(thread);
    for (int own = first_index; own < end_index; ++own) {
        bool owns = end > 0 && lane == lane_of(own);
        int power = int(team_total(thread, dvec2(owns ? powers_at(first + own) : 0, 0)).x);
        dvec2 norms = dvec2(0);
        for (int other = lane; other < end; other += lanes) {
            if (keys_at(first + other) != 0) continue;
            int shift = powers_at(first + other) - power;
            dvec2 in_row = widened(a_at((first + own) * size + other));
            dvec2 in_column = widened(a_at((first + other) * size + own));
            norms += dvec2(sum_of_parts(times_two_to(in_row, shift - headroom)),
                           sum_of_parts(times_two_to(in_column, -shift - headroom)));
        }
        norms = team_total(thread, norms);
        if (!owns || keys_at(first + own) != 0 || min(norms.x, norms.y) == 0.0lf) continue;
        int change = (exponent_of(norms.x) - exponent_of(norms.y)) / 2;
        change = clamp(power + change, -max_power, max_power) - power;
        double balanced = times_two_to(norms.x, -change) + times_two_to(norms.y, change);
        if (balanced >= 0.95lf * (norms.x + norms.y)) continue;
        powers_put(first + own, power + change);
        busy_put(0, 1);
    }
}
