// Some rows of the eigenvectors of the finished h, by back substitution, with a thread for each
// vector. `x` starts as zeros, and the launches go from the last rows to the first.
#include "schur_blocks.glsl"

uniform int first_row;
uniform int end_row;

int first_x;
#define x(row) x_data[first_x + (row) * size]

// A repeated eigenvalue makes a pivot 0. A small one in its place changes h only by rounding.
dvec2 raised(dvec2 pivot, double least) {
    return sum_of_parts(pivot) < least ? dvec2(least, 0) : pivot;
}

// Solves rows (a b) and (c d), each a dvec4, with complete pivoting.
dvec4 solve_pair(dvec4 upper, dvec4 lower, dvec4 sides, double least) {
    dvec4 sizes = dvec4(larger_part(upper.xy), larger_part(upper.zw), larger_part(lower.xy),
                        larger_part(lower.zw));
    bool swaps_rows = max(sizes.z, sizes.w) > max(sizes.x, sizes.y);
    bool swaps_columns = swaps_rows ? sizes.w > sizes.z : sizes.y > sizes.x;
    dvec4 one = swaps_rows ? lower : upper;
    dvec4 two = swaps_rows ? upper : lower;
    if (swaps_rows) sides = sides.zwxy;
    if (swaps_columns) {
        one = one.zwxy;
        two = two.zwxy;
    }
    dvec2 pivot = raised(one.xy, least);
    dvec2 ratio = complex_quotient(two.xy, pivot);
    dvec2 second = complex_quotient(sides.zw - times(ratio, sides.xy),
                                    raised(two.zw - times(ratio, one.zw), least));
    dvec2 first = complex_quotient(sides.xy - times(one.zw, second), pivot);
    return swaps_columns ? dvec4(second, first) : dvec4(first, second);
}

void run_group(int group, int thread) {
    int index = group * threads + thread;
    if (index >= values_size) return;
    int own = index % size;
    first_entry = (index - own) * size;
    first_x = first_entry + own;
    int own_top = block_of(own);
    int own_last = own_top + int(starts_pair(own_top));
    dvec2 value = values_at(index);
    double least = max(epsilon * sum_of_parts(value), 1e-260lf);

    // A block is solved when its last row comes up.
    for (int row = min(end_row - 1, own_last); row >= first_row; --row) {
        if (starts_pair(row)) continue;
        int top = block_of(row);
        dvec4 solved = dvec4(0, 0, 1, 0);
        if (row < own_last) {
            dvec4 sides = dvec4(0);
            for (int at = row + 1; at <= own_last; ++at) {
                sides -= dvec4(times(widened(h(top, at)), x(at)),
                               times(widened(h(row, at)), x(at)));
            }
            dvec2 corner = widened(h(row, row)) - value;
            if (top == row) {
                solved = complex_quotient(sides.zw, raised(corner, least)).xyxy;
            } else {
                solved = solve_pair(dvec4(widened(h(top, top)) - value, widened(h(top, row))),
                                    dvec4(widened(h(row, top)), corner), sides, least);
            }
        } else if (top < row) {
            dvec4 offsets = pair_offsets(top);
            solved = dvec4(own == top ? offsets.xy : offsets.zw, widened(h(row, top)));
        }
        x(top) = solved.xy;
        x(row) = solved.zw;
        // The vector starts at a size of about 1, and goes back there long before it could
        // overflow.
        int power = exponent_of(max(larger_part(solved.xy), larger_part(solved.zw)));
        if (row < own_last && power < 100) continue;
        for (int at = top; at <= own_last; ++at) x(at) = times_two_to(x(at), -power);
    }
}
