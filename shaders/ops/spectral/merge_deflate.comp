// Sets aside the entries of D that are eigenvalues already, with a thread for each block: those
// with a negligible z, and the first of two that are so close that a rotation can clear its z. The
// others become the poles, which are then distinct.
#include "merge.glsl"

void keep_pole(int first, inout int poles, int entry, double d, double z) {
    role_of(entry) = poles;
    entry_of(first + poles) = entry;
    position_of(first + poles) = d;
    weight_of(first + poles) = z;
    ++poles;
}

void run_group(int group, int thread) {
    int block = group * threads + thread;
    if (block >= total / (2 * half_size)) return;
    int first = block * 2 * half_size;
    double rho = abs(tear_of(block));
    double largest = max(abs(d_of(first)), abs(d_of(first + max(rows_of(block).y - 1, 0))));
    // The whole matrix is scaled to about 1, and the lower bound keeps later squares in range.
    double tolerance = 2.0lf * epsilon * max(max(largest, rho), 1e-30lf);

    int poles = 0;
    int last = -1;
    double last_d = 0.0lf, last_z = 0.0lf;
    for (int entry = first; entry < first + 2 * half_size; ++entry) {
        double d = d_of(entry);
        double z = z_of(entry);
        partner_of(entry) = -1;
        role_of(entry) = uncoupled;
        if (rho * abs(z) <= tolerance) continue;
        double gap = d - last_d;
        double squares = z * z + last_z * last_z;
        if (last >= 0 && abs(gap * z * last_z) <= tolerance * squares) {
            double norm = rn_root(squares);
            double sine = -rn_quotient(last_z, norm);
            cosine_of(entry) = rn_quotient(z, norm);
            sine_of(entry) = sine;
            partner_of(entry) = last;
            role_of(last) = rotated_away;
            d_of(last) = last_d + gap * sine * sine;
            d -= gap * sine * sine;
            z = norm;
        } else if (last >= 0) {
            keep_pole(first, poles, last, last_d, last_z);
        }
        last = entry;
        last_d = d;
        last_z = z;
    }
    if (last >= 0) keep_pole(first, poles, last, last_d, last_z);
    poles_in(first) = poles;
}
