// STAGE 0 has a thread for each column of `guide`, and finds its length and its largest entry.
// STAGE 1 multiplies each column by the factor that makes that entry real and positive.

uniform int size;

#if $STAGE == 0
void run_group(int group, int thread) {
    int column = group * threads + thread;
    if (column >= pivots_size) return;
    int first = column / size * size * size + column % size;
    double squares = 0.0lf;
    double largest = 0.0lf;
    int pivot = first;
    for (int index = first; index < first + size * size; index += size) {
        dvec2 value = widened(guide_at(index));
        double square = dot(value, value);
        squares += square;
        // The first of nearly equal entries wins, so that rounding does not choose the sign.
        if (square > 1.001lf * largest) {
            largest = square;
            pivot = index;
        }
    }
    dvec2 value = widened(guide_at(pivot));
    dvec2 phase = $COMPLEX == 1 ? conjugate(value) * reciprocal(rn_root(largest)) : sign(value);
    factors_put(2 * column, phase);
    factors_put(2 * column + 1, phase * reciprocal(rn_root(squares)));
    pivots_put(column, pivot);
}
#else
// The guide's own columns also get a length of 1.
uniform bool is_guide;

number element(int index) {
    int matrix = index / (size * size);
    if (scales_at(matrix) >= infinite_scale) return narrowed(dvec2(rn_not_a_number()));
    int column = matrix * size + index % size;
    dvec2 value = times(widened(vectors_at(index)), factors_at(2 * column + int(is_guide)));
    if (is_guide && index == pivots_at(column)) value.y = 0.0lf;
    return narrowed(without_negative_zeros(value));
}
#endif
