// Roots of unity, in the precision of the transform: COMPLEX is vec2 or dvec2, and PART its parts.

// The cosine and sine of an angle within an eighth of a turn, by Taylor's series.
#if $DOUBLE
dvec2 on_circle(double angle) {
    double z = angle * angle;
    double sine = 2.8114572543455206e-15lf;
    sine = sine * z - 7.6471637318198164e-13lf;
    sine = sine * z + 1.6059043836821613e-10lf;
    sine = sine * z - 2.5052108385441720e-8lf;
    sine = sine * z + 2.7557319223985893e-6lf;
    sine = sine * z - 1.9841269841269841e-4lf;
    sine = sine * z + 8.3333333333333333e-3lf;
    sine = sine * z - 1.6666666666666667e-1lf;
    double cosine = 4.7794773323873853e-14lf;
    cosine = cosine * z - 1.1470745597729725e-11lf;
    cosine = cosine * z + 2.0876756987868099e-9lf;
    cosine = cosine * z - 2.7557319223985891e-7lf;
    cosine = cosine * z + 2.4801587301587302e-5lf;
    cosine = cosine * z - 1.3888888888888889e-3lf;
    cosine = cosine * z + 4.1666666666666667e-2lf;
    cosine = cosine * z - 0.5lf;
    return dvec2(1.0lf + z * cosine, angle + angle * z * sine);
}
#else
vec2 on_circle(float angle) {
    float z = angle * angle;
    float sine = -1.66666667e-1 + z * (8.33333333e-3 + z * (-1.98412698e-4 + z * 2.7557319e-6));
    float cosine = -0.5 + z * (4.16666667e-2 + z * (-1.38888889e-3 + z * (2.48015873e-5 - z * 2.7557319e-7)));
    return vec2(1.0 + z * cosine, angle + angle * z * sine);
}
#endif

// e^(-2 pi i k / n), for k from 0 to n. `unit` is pi / (2 n). Quarter turns are removed in integers,
// so it is equally accurate for every n, unlike the GPU's own sine.
$COMPLEX root(int k, int n, $PART unit) {
    int quarters = int(float(k) * (4.0 / float(n)) + 0.5);
    $COMPLEX near = on_circle($PART(int(4u * uint(k) - uint(quarters) * uint(n))) * unit);
    $COMPLEX turned = (quarters & 1) == 0 ? conjugate(near) : -near.yx;
    return (quarters & 2) == 0 ? turned : -turned;
}

$COMPLEX times_minus_i($COMPLEX z) { return $COMPLEX(z.y, -z.x); }

// A real signal of 2 n samples is transformed as n complex ones: its even samples plus i times its
// odd ones. Bins k and n - k of that transform give the same two of the signal's spectrum.
// `twiddle` is root k of 2 n.
void untangle(inout $COMPLEX own, inout $COMPLEX opposite, $COMPLEX twiddle) {
    $COMPLEX even = 0.5 * (own + conjugate(opposite));
    $COMPLEX odd = times(times_minus_i(0.5 * (own - conjugate(opposite))), twiddle);
    own = even + odd;
    opposite = conjugate(even - odd);
}

// Undoes untangle for bin k, and doubles it. The spectrum's first and last bins count as real.
$COMPLEX tangled(int k, $COMPLEX own, $COMPLEX opposite, $COMPLEX twiddle) {
    if (k == 0) own.y = opposite.y = 0.0;
    return own + conjugate(opposite) - times(times_minus_i(own - conjugate(opposite)), conjugate(twiddle));
}
