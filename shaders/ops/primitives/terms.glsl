// What a reduction or scan takes from each element, and how it combines two. It works in float64,
// which holds every element exactly. ReduceSpec lists the values of TERM and COMBINE.
#define TERM_$TERM

// The array is `lines` lines of `length_of_line` elements, which lie `inner` apart. Each line is
// cut into `chunks`.
uniform int lines;
uniform int length_of_line;
uniform int inner;
uniform int chunks;

// A pair is a complex number, a value and its place, or a sum of squares and its unit.
#if $PAIRED
#define rn_acc dvec2
#else
#define rn_acc double
#endif

#include "../../compute/combine.glsl"

#if defined(RN_COMBINE_scaled_sum)
// The square of a double may overflow or vanish. So, as in Blue's algorithm, a value beyond 2^400 is
// measured in units of 2^600, and one below 2^-400 in units of 2^-600.
double unit_of_range(int range) { return rn_from_words(uint(1023 + 600 * range) << 20, 0u); }
rn_acc scaled_square(double value) {
    int exponent = int(unpackDouble2x32(value).y >> 20 & 0x7ffu) - 1023;
    int range = int(exponent > 400) - int(exponent < -400);
    precise double scaled = value * unit_of_range(-range);
    precise double square = scaled * scaled;
    return rn_acc(square, unit_of_range(range));
}
rn_acc rn_neutral() { return rn_acc(0, unit_of_range(-1)); }
rn_acc rn_combine(rn_acc a, rn_acc b) {
    uvec2 units = uvec2(unpackDouble2x32(a.y).y, unpackDouble2x32(b.y).y);
    if (units.x == units.y) return rn_acc(a.x + b.x, a.y);
    rn_acc large = units.x > units.y ? a : b;
    rn_acc small = units.x > units.y ? b : a;
    // From two ranges down, this is too much, but still too little to count.
    precise double converted = (small.x * unit_of_range(-1)) * unit_of_range(-1);
    return rn_acc(large.x + converted, large.y);
}
#elif !defined(RN_COMBINE_sum) && !defined(RN_COMBINE_min) && !defined(RN_COMBINE_max)
rn_acc rn_neutral() { return rn_acc(0, -1); }
#if defined(RN_COMBINE_user)
$ELEMENT reduce($ELEMENT a, $ELEMENT b);
rn_acc join(rn_acc a, rn_acc b) { return rn_acc(reduce($ELEMENT(a.x), $ELEMENT(b.x)), 0); }
#else
rn_acc join(rn_acc a, rn_acc b) {
    bool tie = is_nan(a.x) || is_nan(b.x) ? is_nan(a.x) && is_nan(b.x) : a.x == b.x;
#if defined(RN_COMBINE_argmin)
    bool beats = a.x < b.x;
#else
    bool beats = a.x > b.x;
#endif
    return (tie ? a.y < b.y : is_nan(a.x) || (!is_nan(b.x) && beats)) ? a : b;
}
#endif
rn_acc rn_combine(rn_acc a, rn_acc b) { return a.y < 0.0lf ? b : b.y < 0.0lf ? a : join(a, b); }
#endif

rn_acc term(int index, int place) {
#if defined(TERM_partial) && $PAIRED
    return rn_acc(x_at(2 * index), x_at(2 * index + 1));
#elif defined(RN_COMBINE_scaled_sum)
    return scaled_square(x_at(index));
#elif $PAIRED && !defined(RN_COMBINE_sum)
    return rn_acc(x_at(index), place);
#elif defined(TERM_product)
    return times(rn_acc(x_at(index)), rn_acc(y_at(index)));
#elif defined(TERM_square)
    dvec2 parts = dvec2(x_at(index));
    return $COMPLEX == 1 ? dot(parts, parts) : parts.x * parts.x;
#elif defined(TERM_finite_size)
    return rn_is_finite(x_at(index)) ? abs(rn_acc(x_at(index))) : 0.0lf;
#elif defined(TERM_nonzero)
    return is_nonzero(x_at(index)) ? 1.0lf : 0.0lf;
#elif defined(TERM_head)
    return place == 0 || key_of(x_at(index)) != key_of(x_at(max(index - 1, 0))) ? 1.0lf : 0.0lf;
#else
    return rn_acc(x_at(index));
#endif
}

// For kernels with a thread for each chunk: neighboring threads take neighboring lines.
int chunk_of(int task) { return task / inner % chunks; }
int start_of_line(int task) { return task / inner / chunks * length_of_line * inner + task % inner; }
