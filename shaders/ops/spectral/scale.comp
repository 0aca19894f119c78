// STAGE 0 finds each matrix's scale. STAGE 1 divides the matrix by that power of two, so that no
// later square overflows, and puts zeros for one that is not finite, so that no iteration sees it.

uniform int columns;
uniform int area;
// 0 reads the whole matrix. 1 mirrors its lower triangle, and 2 its upper.
uniform int triangle;

dvec2 entry(int index) {
    if (triangle == 0) return widened(a_at(index));
    int row = index % area / columns;
    int column = index % columns;
    bool mirrored = triangle == 1 ? row < column : row > column;
    dvec2 value = widened(a_at(mirrored ? index + (column - row) * (columns - 1) : index));
    return dvec2(value.x, row == column ? 0.0lf : mirrored ? -value.y : value.y);
}

void run_group(int group, int thread) {
    int index = group * threads + thread;
    if (index >= a_size) return;
    int matrix = index / area;
    dvec2 value = entry(index);
#if $STAGE == 0
    int scale = is_nan(value) ? failed_scale : exponent_of(larger_part(value)) + 1022;
    if (scale > scales_data[matrix]) atomicMax(scales_data[matrix], scale);
#else
    int scale = scales_at(matrix);
    value = scale >= infinite_scale ? dvec2(0) : times_two_to(value, -power_of_scale(scale));
    scaled_put(index, narrowed(value));
#endif
}
