// What a reduction or scan takes from each element. ReduceSpec lists the values of TERM.
#define TERM_$TERM
#include "combiner.glsl"

// The array is `lines` lines of `length_of_line` elements, which lie `inner` apart. Each line is
// cut into `chunks`.
uniform int lines;
uniform int length_of_line;
uniform int inner;
uniform int chunks;

#if defined(TERM_square)
rn_acc squared(double value) {
#if $SCALED
    return rn_start(value);
#else
    return value * value;
#endif
}
#endif

rn_acc term(int index, int place) {
    x_type value = x_at(index);
#if defined(TERM_partial) && $HASPLACES
    return rn_acc(value, y_at(index));
#elif defined(TERM_partial)
    return value;
#elif $HASPLACES
    return rn_acc(value, place);
#elif defined(TERM_product)
    return times(rn_acc(value), rn_acc(y_at(index)));
#elif defined(TERM_square) && $COMPLEX
    return rn_combine(squared(double(value.x)), squared(double(value.y)));
#elif defined(TERM_square)
    return squared(rn_widened(value));
#elif defined(TERM_finite_size)
    return rn_is_finite(value) ? abs(value) : rn_acc(0);
#elif defined(TERM_nonzero)
    return rn_acc(is_nonzero(value));
#else
    return rn_start(rn_widened(value));
#endif
}

// A task is one chunk of one line. Neighboring tasks take neighboring lines, if `inner` is above 1.
// This gives the index at which its line starts, and its chunk's number.
ivec2 line_and_chunk(int task) {
    if (inner == 1 && chunks == 1) return ivec2(task * length_of_line, 0);
    int row = int(uint(task) / uint(inner));
    int outer = int(uint(row) / uint(chunks));
    return ivec2((outer * length_of_line - row) * inner + task, row - outer * chunks);
}
