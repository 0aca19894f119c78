// Francis's QR iteration with two shifts, with a team for each Hessenberg matrix. A step moves the
// bulge down by one row, or starts a sweep, or splits off a finished block. Every thread of a team
// makes the same decisions, and `states` carries them to the next launch.
#include "reflector.glsl"
#include "schur_blocks.glsl"
#include "teams.glsl"

uniform int steps;

shared int last_busy_step;

// The first row of the unreduced block that ends at `last`.
int find_split(int last, int sweeps) {
    // A block that is slow to split is compared with the whole matrix, which is scaled to about 1.
    double least = sweeps < 30 ? 1e-290lf : epsilon;
    int row = last;
    for (; row > 0; --row) {
        double beside =
            sum_of_parts(widened(h(row, row))) + sum_of_parts(widened(h(row - 1, row - 1)));
        if (beside == 0.0lf && row > 1) beside += sum_of_parts(widened(h(row - 1, row - 2)));
        if (beside == 0.0lf && row < last) beside += sum_of_parts(widened(h(row + 1, row)));
        if (sum_of_parts(widened(h(row, row - 1))) <= max(epsilon * beside, least)) break;
    }
    return row;
}

// A multiple of the first column of (h - s1)(h - s2), for the block from `top` to `last`.
void start_bulge(int top, int last, int sweeps, out dvec2 x, out dvec2 y, out dvec2 z) {
    dvec4 shifts = pair_offsets(last - 1);
    if ($COMPLEX == 1 || shifts.y == 0.0lf) shifts = shifts.zwzw;
    int anchor = last;
    // Unrelated shifts, from either end in turn, break the cycles that some matrices fall into.
    if (sweeps % 10 == 0) {
        anchor = sweeps % 20 == 0 ? last : top;
        int row = anchor == last ? last - 1 : top + 1;
        shifts = dvec4(0.75, 0.66, 0.75, -0.66) *
                 (sum_of_parts(widened(h(row, row - 1))) + sum_of_parts(widened(h(row + 1, row))));
    }
    dvec2 first_gap = widened(h(top, top) - h(anchor, anchor)) - shifts.xy;
    dvec2 second_gap = widened(h(top, top) - h(anchor, anchor)) - shifts.zw;
    dvec2 below = widened(h(top + 1, top));
    int power = exponent_of(max(larger_part(second_gap), larger_part(below)));
    below = times_two_to(below, -power);
    x = times(first_gap, times_two_to(second_gap, -power)) + times(below, widened(h(top, top + 1)));
    y = times(below, first_gap + widened(h(top + 1, top + 1) - h(anchor, anchor)) - shifts.zw);
    z = times(below, widened(h(top + 2, top + 1)));
    if ($COMPLEX == 0) x.y = y.y = 0.0lf;
}

// Replaces the entries e, which lie `stride` apart, by e - u * sum(w * e). u and w start with 1.
#define reflect_entries(data, first, stride, factor, w1, w2, u1, u2) { \
    number e0 = data[first], e1 = data[first + stride]; \
    number e2 = three ? data[first + 2 * stride] : number(0); \
    number sum = times(factor, e0 + times(w1, e1) + times(w2, e2)); \
    data[first] = e0 - sum; \
    data[first + stride] = e1 - times(sum, u1); \
    if (three) data[first + 2 * stride] = e2 - times(sum, u2); }

void run_group(int group, int thread) {
    int matrix = min(team_of(group, thread), teams - 1);
    bool exists = matrix == team_of(group, thread);
    int lane = lane_of(thread);
    first_entry = matrix * size * size;
    // The unfinished block's rows, the bulge's row or -1, and the sweeps since the last split.
    int top = states_at(4 * matrix);
    int last = exists ? size - 1 - states_at(4 * matrix + 1) : 0;
    int bulge = exists ? states_at(4 * matrix + 2) - 1 : -1;
    int sweeps = states_at(4 * matrix + 3);
    if (thread == 0) last_busy_step = -1;
    barrier();

    for (int taken = 0; taken < steps; ++taken) {
        bool searches = last > 0 && bulge < 0;
        bool three = bulge + 2 <= last;
        dvec2 x = dvec2(0), y = dvec2(0), z = dvec2(0);
        if (searches) {
            top = find_split(last, sweeps);
            if (top >= last - 1) {
                last = top - 1;
                sweeps = 0;
            } else if (++sweeps > 30 * max(size, 10)) {
                if (lane == 0) scales_put(matrix, failed_scale);
                last = 0;
            } else {
                start_bulge(top, last, sweeps, x, y, z);
                bulge = top;
                three = true;
            }
        } else if (bulge >= 0) {
            x = widened(h(bulge, bulge - 1));
            y = widened(h(bulge + 1, bulge - 1));
            if (three) z = widened(h(bulge + 2, bulge - 1));
        }
        int power = exponent_of(max(larger_part(x), max(larger_part(y), larger_part(z))));
        y = times_two_to(y, -power);
        z = times_two_to(z, -power);
        Reflector reflector = reflector_of(times_two_to(x, -power), dot(y, y) + dot(z, z));
        number tau = narrowed(reflector.tau);
        number v1 = narrowed(times(y, reflector.scale));
        number v2 = narrowed(times(z, reflector.scale));
        if (last > 0) last_busy_step = taken;
        groupMemoryBarrier();
        barrier();

        if (lane == 0 && searches && top > 0) h(top, top - 1) = number(0);
        if (lane == 0 && bulge > top) {
            h(bulge, bulge - 1) = narrowed(dvec2(times_two_to(reflector.beta, power), 0));
            h(bulge + 1, bulge - 1) = number(0);
            if (three) h(bulge + 2, bulge - 1) = number(0);
        }
        int end = bulge < 0 ? bulge : with_vectors ? size : last + 1;
        for (int column = bulge + lane; column < end; column += lanes) {
            int at = first_entry + bulge * size + column;
            reflect_entries(h_data, at, size, conjugate(tau), conjugate(v1), conjugate(v2), v1, v2)
        }
        for (int row = lane; row < (with_vectors ? end : 0); row += lanes) {
            int at = first_entry + bulge * size + row;
            reflect_entries(basis_data, at, size, tau, v1, v2, conjugate(v1), conjugate(v2))
        }
        groupMemoryBarrier();
        barrier();

        end = bulge < 0 ? 0 : min(bulge + 3, last) + 1;
        for (int row = (with_vectors ? 0 : top) + lane; row < end; row += lanes) {
            int at = first_entry + row * size + bulge;
            reflect_entries(h_data, at, 1, tau, v1, v2, conjugate(v1), conjugate(v2))
        }
        bulge = bulge >= 0 && three ? bulge + 1 : -1;
        groupMemoryBarrier();
        barrier();
        if (last_busy_step < taken) break;
    }

    if (!exists || lane != 0) return;
    states_put(4 * matrix, top);
    states_put(4 * matrix + 1, size - 1 - last);
    states_put(4 * matrix + 2, bulge + 1);
    states_put(4 * matrix + 3, sweeps);
    if (last > 0) busy_put(0, 1);
}
