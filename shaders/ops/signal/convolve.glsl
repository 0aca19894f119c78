// Adds a range of the kernel's taps to the sums so far. Sizes are x first.
uniform ivec2 extent;
uniform ivec2 kernel_extent;
uniform int result_width;
// Where the result's first cell lies in the full convolution.
uniform ivec2 origin;
// The rectangle of taps that this launch adds.
uniform ivec2 first_tap;
uniform ivec2 end_tap;

#if $WIDE
#include "../kernel/int64.glsl"
$ACC add_product($ACC sum, $ACC a, $ACC b) { return rn_add(sum, rn_multiply(a, b)); }
#elif $CHECKED
// Integers are summed as doubles, which show an overflow. They are exact only up to 2^53.
uniform dvec2 result_range;
double add_product(double sum, double a, double b) {
    sum += a * b;
    if (max(abs(a * b), abs(sum)) >= 9.0e15lf) raise_alarm();
    return sum;
}
#elif $COMPLEX
$ACC add_product($ACC sum, $ACC a, $ACC b) { return sum + times(a, b); }
#else
$ACC add_product($ACC sum, $ACC a, $ACC b) { return sum + a * b; }
#endif

$RESULT element(int index) {
#if $MASKED
    if (wanted_at(index) == 0u) return $RESULT(0);
#endif
    ivec2 at = ivec2(index % result_width, index / result_width) + origin;
    ivec2 first = max(first_tap, at - extent + 1);
    ivec2 end = min(end_tap, at + 1);
    $ACC sum = $ACC(0);
    for (int y = first.y; y < end.y; ++y) {
        for (int x = first.x; x < end.x; ++x) {
            sum = add_product(sum, $ACC(taps_at(y * kernel_extent.x + x)),
                              $ACC(x_at((at.y - y) * extent.x + at.x - x)));
        }
    }
#if $CONTINUES && $WIDE
    sum = rn_add(sum, so_far_at(index));
#elif $CONTINUES
    sum += so_far_at(index);
#endif
#if $CHECKED
    if (sum < result_range.x || sum > result_range.y) raise_alarm();
#endif
#if $BOOL
    return min(sum, 1u);
#else
    return $RESULT(sum);
#endif
}
