// What a reduction or scan takes from each element, and how it combines two. It works in float64,
// which holds every element exactly. The names are those of Term and Combine in ops/terms.hpp.
#define TERM_$TERM
#define COMBINE_$COMBINE

// The array is `lines` lines of `length` places, whose neighbours lie `inner` apart. Each line is
// cut into `chunks`.
uniform int lines;
uniform int length_of_line;
uniform int inner;
uniform int chunks;

// A pair is a complex number, a value and its place, or a sum of squares and its unit.
#if $PAIRED
#define acc dvec2
#else
#define acc double
#endif

#include "combine.glsl"

#if defined(COMBINE_scaled_sum)
// The square of a double may overflow or vanish. So, as in Blue's algorithm, a value beyond 2^400 is
// measured in units of 2^600, and one below 2^-400 in units of 2^-600.
double unit_of_range(int range) { return rn_from_words(uint(1023 + 600 * range) << 20, 0u); }
acc scaled_square(double value) {
    int exponent = int(unpackDouble2x32(value).y >> 20 & 0x7ffu) - 1023;
    int range = int(exponent > 400) - int(exponent < -400);
    precise double scaled = value * unit_of_range(-range);
    precise double square = scaled * scaled;
    return acc(square, unit_of_range(range));
}
acc neutral() { return acc(0, unit_of_range(-1)); }
acc combine(acc a, acc b) {
    uvec2 units = uvec2(unpackDouble2x32(a.y).y, unpackDouble2x32(b.y).y);
    if (units.x == units.y) return acc(a.x + b.x, a.y);
    acc large = units.x > units.y ? a : b;
    acc small = units.x > units.y ? b : a;
    // From two ranges down, this is too much, but still too little to count.
    precise double converted = (small.x * unit_of_range(-1)) * unit_of_range(-1);
    return acc(large.x + converted, large.y);
}
#elif !defined(COMBINE_sum) && !defined(COMBINE_min) && !defined(COMBINE_max)
acc neutral() { return acc(0, -1); }
#if defined(COMBINE_user)
$ELEMENT reduce($ELEMENT a, $ELEMENT b);
acc join(acc a, acc b) { return acc(reduce($ELEMENT(a.x), $ELEMENT(b.x)), 0); }
#else
acc join(acc a, acc b) {
    bool tie = is_nan(a.x) || is_nan(b.x) ? is_nan(a.x) && is_nan(b.x) : a.x == b.x;
#if defined(COMBINE_argmin)
    bool beats = a.x < b.x;
#else
    bool beats = a.x > b.x;
#endif
    return (tie ? a.y < b.y : is_nan(a.x) || (!is_nan(b.x) && beats)) ? a : b;
}
#endif
acc combine(acc a, acc b) { return a.y < 0.0lf ? b : b.y < 0.0lf ? a : join(a, b); }
#endif

acc term(int index, int place) {
#if defined(TERM_partial) && $PAIRED
    return acc(x_at(2 * index), x_at(2 * index + 1));
#elif defined(COMBINE_scaled_sum)
    return scaled_square(x_at(index));
#elif $PAIRED && !defined(COMBINE_sum)
    return acc(x_at(index), place);
#elif defined(TERM_product)
    return times(acc(x_at(index)), acc(y_at(index)));
#elif defined(TERM_square)
    dvec2 parts = dvec2(x_at(index));
    return $COMPLEX == 1 ? dot(parts, parts) : parts.x * parts.x;
#elif defined(TERM_finite_size)
    return rn_is_finite(x_at(index)) ? abs(acc(x_at(index))) : 0.0lf;
#elif defined(TERM_nonzero)
    return is_nonzero(x_at(index)) ? 1.0lf : 0.0lf;
#elif defined(TERM_head)
    return place == 0 || key_of(x_at(index)) != key_of(x_at(max(index - 1, 0))) ? 1.0lf : 0.0lf;
#else
    return acc(x_at(index));
#endif
}

// For kernels with a thread for each chunk: neighbouring threads take neighbouring lines.
int chunk_of(int task) { return task / inner % chunks; }
int start_of_line(int task) { return task / inner / chunks * length_of_line * inner + task % inner; }
