// The blocks on the diagonal of h. In the end it is triangular, but for blocks of two rows.

uniform int size;
uniform bool with_vectors;

int first_entry;
#define h(row, column) h_data[first_entry + (row) * size + (column)]

// The first row of the block that this row is in.
int block_of(int row) { return row > 0 && is_nonzero(h(row, row - 1)) ? row - 1 : row; }
bool starts_pair(int row) { return row + 1 < size && is_nonzero(h(row + 1, row)); }

// The eigenvalues of the 2 by 2 block at this row, less its last diagonal entry. The second is the
// nearer to that entry. A real matrix's pair are exact conjugates, with the upper one first.
dvec4 pair_offsets(int row) {
    dvec2 p = 0.5lf * widened(h(row, row) - h(row + 1, row + 1));
    dvec2 b = widened(h(row, row + 1));
    dvec2 c = widened(h(row + 1, row));
    int b_power = exponent_of(larger_part(b));
    int power = max(exponent_of(larger_part(p)), (b_power + exponent_of(larger_part(c))) >> 1);
    p = times_two_to(p, -power);
    dvec2 bc = times(times_two_to(b, -b_power), times_two_to(c, max(b_power - 2 * power, -2044)));
    dvec2 square = times(p, p) + bc;

    double magnitude = $COMPLEX == 1 ? rn_root(dot(square, square)) : abs(square.x);
    double larger = rn_root(0.5lf * (magnitude + abs(square.x)));
    double smaller =
        $COMPLEX == 1 && larger > 0.0lf ? rn_quotient(0.5lf * square.y, larger) : 0.0lf;
    dvec2 root = square.x < 0.0lf ? dvec2(smaller, larger) : dvec2(larger, smaller);
    dvec2 far = dot(p, root) < 0.0lf ? p - root : p + root;
    dvec2 near = $COMPLEX == 0 && square.x < 0.0lf ? conjugate(far)
                 : is_nonzero(far)                 ? -complex_quotient(bc, far)
                                                   : dvec2(0);
    return dvec4(times_two_to(far, power), times_two_to(near, power));
}
