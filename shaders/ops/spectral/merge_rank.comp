// Sorts the block's eigenvalues, with a team for each entry. The team also finds one entry of the z
// for which the computed roots are exact, up to a common factor. Eigenvectors that are built from
// that z are orthogonal however close the roots lie (Gu and Eisenstat).
#define team_value dvec2
#define team_join(a, b) dvec2((a).x + (b).x, (a).y * (b).y)
#include "merge.glsl"
#include "teams.glsl"

// The rows that the block keeps. If that is odd, the last of its entries is padding.
uniform int size;

void run_group(int group, int thread) {
    int entry = min(team_of(group, thread), teams - 1);
    int block = entry / (2 * half_size);
    int first = block * 2 * half_size;
    int end_of_poles = first + poles_in(first);
    double value = d_of(entry);
    double position = position_of(entry);

    double before = 0.0lf, product = 1.0lf;
    for (int other = first + lane_of(thread); other < first + 2 * half_size; other += lanes) {
        before += double(d_of(other) < value || (d_of(other) == value && other < entry));
        if (max(entry, other) >= end_of_poles) continue;
        product *= rn_quotient(above_pole(origin_of(other), offset_of(other), position),
                               other == entry ? 1.0lf : position_of(other) - position);
    }
    dvec2 joined = team_total(thread, dvec2(before, product));
    if (lane_of(thread) != 0 || team_of(group, thread) >= teams) return;
    if (entry < end_of_poles) exact_z_of(entry) = sign(weight_of(entry)) * rn_root(abs(joined.y));
    int rank = int(joined.x);
    ranked(first + rank) = entry;
    if (rank < size) values_put(block * size + rank, value);
}
