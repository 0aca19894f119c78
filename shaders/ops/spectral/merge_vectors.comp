// The block's eigenvectors in the basis of its halves' own, with a thread for each. Going backwards
// through the entries undoes the rotations of merge_deflate.comp.
#include "merge.glsl"

uniform int size;

void run_group(int group, int thread) {
    int index = group * threads + thread;
    if (index >= total / (2 * half_size) * size) return;
    int column = index % size;
    int first = index / size * 2 * half_size;
    int own = ranked(first + column);
    bool is_root = role_of(own) >= 0;
    double origin = origin_of(first + max(role_of(own), 0));
    double offset = offset_of(first + max(role_of(own), 0));

    double squares = is_root ? 0.0lf : 1.0lf;
    for (int pole = first; pole < first + (is_root ? poles_in(first) : 0); ++pole) {
        double value = rn_quotient(exact_z_of(pole), above_pole(origin, offset, position_of(pole)));
        squares += value * value;
    }
    double scale = reciprocal(rn_root(squares));

    double carried = 0.0lf;
    for (int entry = first + 2 * half_size - 1; entry >= first; --entry) {
        int role = role_of(entry);
        double value = role == rotated_away ? carried : double(role == uncoupled && entry == own);
        if (role >= 0 && is_root) {
            value = rn_quotient(scale * exact_z_of(first + role),
                                above_pole(origin, offset, position_of(first + role)));
        }
        if (partner_of(entry) >= 0) {
            double partner = double(partner_of(entry) == own);
            carried = cosine_of(entry) * partner - sine_of(entry) * value;
            value = sine_of(entry) * partner + cosine_of(entry) * value;
        }
        mixing_put((first + source_of(entry)) * size + column, real(value));
    }
}
