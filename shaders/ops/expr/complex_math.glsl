// The long functions of expressions on complex numbers, with C's special cases, in each precision.
// On a branch cut, the sign of a zero picks the side.

// The cosine and the sine, from one reduction of the angle.
dvec2 rn_phase(double angle) {
    if (!rn_is_finite(angle)) return dvec2(rn_not_a_number());
    if (rn_has_no_digits(angle)) return dvec2(1, angle);
    int quadrant;
    double rest = rn_reduced_angle(angle, quadrant);
    return dvec2(rn_sine_at(rest, quadrant + 1), rn_sine_at(rest, quadrant));
}
vec2 rn_phasef(float angle) {
    int quadrant;
    float rest = rn_reduced_anglef(angle, quadrant);
    vec2 phase = vec2(rn_sine_atf(rest, quadrant + 1), rn_sine_atf(rest, quadrant));
    return rn_signbit(angle) ? conjugate(phase) : phase;
}

#each PRECISION
// Past these sizes a square may overflow or vanish, unless it is scaled by this power of two.
const $PART rn_far_size$F = $PART($DOUBLE == 1 ? 1e150lf : 1e12lf);
const $PART rn_near_size$F = $PART($DOUBLE == 1 ? 1e-150lf : 1e-12lf);
const int rn_rescaling$F = $DOUBLE == 1 ? 600 : 90;
// e to this power does not overflow.
const $PART rn_largest_exponent$F = $PART($DOUBLE == 1 ? 700 : 88);

$NUMBER rn_complex_nan$F() { return $NUMBER($NAN); }
$NUMBER rn_times_i$F($NUMBER z) { return $NUMBER(-z.y, z.x); }
$NUMBER rn_over_i$F($NUMBER z) { return $NUMBER(z.y, -z.x); }

// Smith's method, which divides by the larger part of b first, so that nothing overflows early.
$NUMBER rn_smith_quotient$F($NUMBER a, $NUMBER b) {
    if (is_nan(b)) return rn_complex_nan$F();
    if (!is_nonzero(b)) return a * rn_infinity$F();
    bool is_steep = abs(b.y) > abs(b.x);
    if (is_steep) b = b.yx;
    precise $PART ratio = rn_divide(b.y, b.x);
    precise $PART scale = rn_divide(1.0$LF, b.x + b.y * ratio);
    precise $NUMBER result = scale * (is_steep ? $NUMBER(a.x * ratio + a.y, a.y * ratio - a.x)
                                             : $NUMBER(a.x + a.y * ratio, a.y - a.x * ratio));
    return result;
}
#if $DOUBLE
dvec2 rn_complex_divide(dvec2 a, dvec2 b) { return rn_smith_quotient(a, b); }
#else
// Floats are first brought nearer to 1, since a device may flush a subnormal on the way.
vec2 rn_complex_dividef(vec2 a, vec2 b) {
    vec2 sizes = max(abs(vec2(a.x, b.x)), abs(vec2(a.y, b.y)));
    ivec2 powers = 64 * (ivec2(lessThan(sizes, vec2(1e-18))) - ivec2(greaterThan(sizes, vec2(1e18))));
    precise vec4 scaled = vec4(a * rn_two_tof(powers.x), b * rn_two_tof(powers.y));
    float factor = rn_two_tof((powers.y - powers.x) / 2);
    precise vec2 result = (rn_smith_quotientf(scaled.xy, scaled.zw) * factor) * factor;
    return result;
}
#endif
$NUMBER rn_complex_reciprocal$F($NUMBER z) {
    if (is_nan(z)) return rn_complex_nan$F();
    // The smaller part of a tiny float would be flushed on the way.
    $PART factor = $DOUBLE == 0 && max(abs(z.x), abs(z.y)) < 1e-18 ? 4294967296.0 : 1.0;
    if ($DOUBLE == 0) z *= factor;
    bool is_steep = abs(z.y) > abs(z.x);
    if (is_steep) z = z.yx;
    precise $PART ratio = rn_divide(z.y, z.x);
    precise $PART below = z.x + z.y * ratio;
    $NUMBER parts = $NUMBER(rn_divide(1.0$LF, below), rn_divide(ratio, below));
    if ($DOUBLE == 0) parts *= factor;
    return conjugate(is_steep ? parts.yx : parts);
}

$NUMBER rn_complex_sign$F($NUMBER z) {
    if (rn_isinf(z.x) && rn_isinf(z.y)) return rn_complex_nan$F();
    if (rn_isinf(z.x)) return $NUMBER(rn_sign(z.x), 0);
    if (rn_isinf(z.y)) return $NUMBER(0, rn_sign(z.y));
    // The size must neither overflow nor be subnormal. A device may flush z to 0 here.
    $PART largest = max(abs(z.x), abs(z.y));
    z *= rn_exact_two_to$F(largest > rn_far_size$F ? -1 : largest < rn_near_size$F ? 60 : 0);
    if (!is_nonzero(z)) return $NUMBER(0);
    $PART size = rn_hypot$F(z.x, z.y);
    return $NUMBER(rn_divide(z.x, size), rn_divide(z.y, size));
}

$NUMBER rn_complex_sqrt$F($NUMBER z) {
    if (rn_isinf(z.y)) return $NUMBER(rn_infinity$F(), z.y);
    if (is_nan(z.x)) return rn_complex_nan$F();
    int power = rn_squaring_power$F(max(abs(z.x), abs(z.y)));
    precise $NUMBER scaled = abs(z) * rn_exact_two_to$F(power);
    // A device may have flushed z to 0.
    if (!is_nonzero(scaled)) return $NUMBER(0, rn_copysign($PART(0), z.y));
    precise $PART large =
        rn_sqrt$F(0.5$LF * (scaled.x + rn_hypot$F(scaled.x, scaled.y))) * rn_exact_two_to$F(-power / 2);
    $PART small = rn_divide(abs(z.y), 2.0$LF * large);
    $NUMBER root = z.x < 0.0$LF ? $NUMBER(small, large) : $NUMBER(large, small);
    return $NUMBER(root.x, rn_copysign(root.y, z.y));
}

// A product in which a zero outweighs an infinity or a NaN, so that the axes map onto the axes.
$PART rn_axis_product$F($PART a, $PART b) {
    precise $PART product = a * b;
    return is_nonzero(a) && is_nonzero(b) ? product : rn_with_sign(0.0$LF, rn_signbit(a) != rn_signbit(b));
}

// A large e^x is applied as two factors, since it may overflow where the result does not.
$NUMBER rn_complex_exp$F($NUMBER z) {
    if (rn_isinf(z.x) && !rn_is_finite(z.y))
        return z.x < 0.0$LF ? $NUMBER(0, rn_copysign(0.0$LF, z.y)) : $NUMBER(z.x, $NAN);
    bool is_large = z.x > rn_largest_exponent$F;
    $PART grown = rn_exp$F(is_large ? 0.5$LF * z.x : z.x);
    precise $NUMBER result = (rn_phase$F(z.y) * grown) * (is_large ? grown : 1.0$LF);
    return is_nonzero(z.y) ? result : $NUMBER(result.x, z.y);
}
$NUMBER rn_complex_exp2$F($NUMBER z) { return rn_complex_exp$F(z * $PART(0.6931471805599453lf)); }

$NUMBER rn_complex_expm1$F($NUMBER z) {
    if (!rn_is_finite(z) || abs(z.x) > 1.0$LF) {
        $NUMBER grown = rn_complex_exp$F(z);
        return $NUMBER(grown.x - 1.0$LF, grown.y);
    }
    $NUMBER phase = rn_phase$F(z.y);
    $PART part = rn_expm1$F(z.x);
    // This is 1 - cos(y), without its cancellation.
    $PART fall = phase.x > 0.0$LF ? rn_divide(phase.y * phase.y, 1.0$LF + phase.x) : 1.0$LF - phase.x;
    return $NUMBER(part * phase.x - fall, (1.0$LF + part) * phase.y);
}

// log|z|. Near the unit circle that is small, and needs |z|^2 - 1 in twice the digits.
$PART rn_log_size$F($NUMBER z) {
    if (!rn_is_finite(z)) return rn_isinf(z) ? rn_infinity$F() : $NAN;
    int power = rn_squaring_power$F(max(abs(z.x), abs(z.y)));
    z *= rn_exact_two_to$F(power);
    $NUMBER first = rn_exact_product$F(z.x, z.x);
    $NUMBER second = rn_exact_product$F(z.y, z.y);
    $NUMBER square = rn_exact_sum$F(first.x, second.x);
    if (square.x == 0.0$LF) return -rn_infinity$F();
    precise $PART lost = rn_divide(square.y + (first.y + second.y), square.x);
    return 0.5$LF * (rn_log$F(square.x) + lost) - $PART(power) * $PART(0.6931471805599453lf);
}
$NUMBER rn_complex_log$F($NUMBER z) { return $NUMBER(rn_log_size$F(z), rn_arctan2$F(z.y, z.x)); }
$NUMBER rn_complex_log2$F($NUMBER z) { return rn_complex_log$F(z) * $PART(1.4426950408889634lf); }
$NUMBER rn_complex_log10$F($NUMBER z) { return rn_complex_log$F(z) * $PART(0.4342944819032518lf); }
$NUMBER rn_complex_log1p$F($NUMBER z) {
    $NUMBER sum = rn_exact_sum$F(1.0$LF, z.x);
    $NUMBER result = rn_complex_log$F($NUMBER(sum.x, z.y));
    // What the sum lost changes the real part by its product with the derivative.
    if (!is_nan(z) && max(abs(z.x), abs(z.y)) < 0.5$LF)
        result.x += rn_divide(sum.y * sum.x, sum.x * sum.x + z.y * z.y);
    return result;
}

// Like NumPy, this multiplies out a whole power below 100.
$NUMBER rn_complex_power$F($NUMBER a, $NUMBER b) {
    if (!is_nonzero(b)) return $NUMBER(1, 0);
    if (!is_nonzero(a)) return rn_less(0.0$LF, b.x) ? $NUMBER(0) : rn_complex_nan$F();
    if (is_nan(b) || b.y != 0.0$LF || abs(b.x) >= 100.0$LF || b.x != floor(b.x))
        return rn_complex_exp$F(rn_multiply(b, rn_complex_log$F(a)));
    uint count = uint(abs(b.x));
    $NUMBER result = a;
    for (int bit = findMSB(count) - 1; bit >= 0; --bit) {
        result = rn_multiply(result, result);
        if ((count >> bit & 1u) != 0u) result = rn_multiply(result, a);
    }
    return b.x < 0.0$LF ? rn_complex_divide$F($NUMBER(1, 0), result) : result;
}

// cosh(x) and sinh(x), but for a `factor` that is left out so that they do not overflow.
$NUMBER rn_hyperbolic_pair$F($PART x, out $PART factor) {
    factor = 1.0$LF;
    if (is_nan(x)) return $NUMBER(x);
    bool is_large = abs(x) > rn_largest_exponent$F;
    $PART part = rn_expm1$F(is_large ? 0.5$LF * abs(x) : abs(x));
    $PART grown = part + 1.0$LF;
    $PART shrunk = rn_divide(1.0$LF, grown);
    if (is_large) factor = grown;
    return 0.5$LF * $NUMBER(grown + shrunk, rn_copysign(is_large ? grown : part + part * shrunk, x));
}

// sinh(z) if `is_odd`, and otherwise cosh(z).
$NUMBER rn_hyperbolic$F($NUMBER z, bool is_odd) {
    if (rn_isinf(z.x) && !rn_is_finite(z.y)) return $NUMBER(rn_infinity$F(), $NAN);
    $PART factor;
    $NUMBER pair = rn_hyperbolic_pair$F(z.x, factor);
    if (is_odd) pair = pair.yx;
    $NUMBER phase = rn_phase$F(z.y);
    return $NUMBER(rn_axis_product$F(rn_axis_product$F(pair.x, phase.x), factor),
                 rn_axis_product$F(rn_axis_product$F(pair.y, phase.y), factor));
}
$NUMBER rn_complex_sinh$F($NUMBER z) { return rn_hyperbolic$F(z, true); }
$NUMBER rn_complex_cosh$F($NUMBER z) { return rn_hyperbolic$F(z, false); }
$NUMBER rn_complex_tanh$F($NUMBER z) {
    if (rn_isinf(z.x)) return $NUMBER(rn_sign(z.x), rn_copysign(0.0$LF, z.y));
    if (!rn_is_finite(z))
        return $NUMBER(is_nonzero(z.x) ? $NAN : z.x, is_nonzero(z.y) ? $NAN : z.y);
    $NUMBER phase = rn_phase$F(z.y);
    if (abs(z.x) > $PART($DOUBLE == 1 ? 22 : 10)) {
        // The square of this may be subnormal where the result is not.
        $PART shrunk = 2.0$LF * rn_exp$F(-abs(z.x));
        precise $PART height = (phase.x * shrunk) * (phase.y * shrunk);
        return $NUMBER(rn_sign(z.x), height);
    }
    $PART factor;
    $NUMBER pair = rn_hyperbolic_pair$F(z.x, factor);
    $PART below = pair.y * pair.y + phase.x * phase.x;
    return $NUMBER(rn_divide(pair.x * pair.y, below), rn_divide(phase.x * phase.y, below));
}
$NUMBER rn_complex_sin$F($NUMBER z) { return rn_over_i$F(rn_complex_sinh$F(rn_times_i$F(z))); }
$NUMBER rn_complex_cos$F($NUMBER z) { return rn_complex_cosh$F(rn_times_i$F(z)); }
$NUMBER rn_complex_tan$F($NUMBER z) { return rn_over_i$F(rn_complex_tanh$F(rn_times_i$F(z))); }

// arccos(z) if `of_cosine`, and otherwise arcsin(z). Kahan's formulas take both from the roots of
// 1 - z and 1 + z, with no cancellation. Far from the origin, both are logarithms of 2z.
$NUMBER rn_inverse_sine$F($NUMBER z, bool of_cosine) {
    // The real part is the angle of these sides.
    $NUMBER sides = of_cosine ? $NUMBER(z.x, abs(z.y)) : $NUMBER(abs(z.y), z.x);
    $PART height;
    bool is_far = !rn_is_finite(z) || max(abs(z.x), abs(z.y)) > $PART($DOUBLE == 1 ? 1e10 : 1e4);
    if (is_far) {
        if (!is_nonzero(z.x)) sides = of_cosine ? $NUMBER(0, 1) : $NUMBER(1, z.x);
        height = rn_log_size$F(z) + $PART(0.6931471805599453lf);
    } else {
        $NUMBER left = rn_complex_sqrt$F($NUMBER(1.0$LF - z.x, -z.y));
        $NUMBER right = rn_complex_sqrt$F($NUMBER(1.0$LF + z.x, z.y));
        sides = of_cosine ? $NUMBER(right.x, left.x) : $NUMBER(left.x * right.x - left.y * right.y, z.x);
        height = rn_arcsinh$F(left.x * right.y - left.y * right.x);
    }
    $PART angle = rn_arctan2$F(sides.y, sides.x) * (of_cosine && !is_far ? 2.0$LF : 1.0$LF);
    return $NUMBER(angle, rn_with_sign(height, rn_signbit(z.y) != of_cosine));
}
$NUMBER rn_complex_arcsin$F($NUMBER z) { return rn_inverse_sine$F(z, false); }
$NUMBER rn_complex_arccos$F($NUMBER z) { return rn_inverse_sine$F(z, true); }
$NUMBER rn_complex_arcsinh$F($NUMBER z) { return rn_complex_arcsin$F(z.yx).yx; }
$NUMBER rn_complex_arccosh$F($NUMBER z) {
    $NUMBER angle = rn_complex_arccos$F(z);
    return $NUMBER(abs(angle.y), rn_copysign(angle.x, z.y));
}

// This works in the first quadrant, and gives the result the signs of z.
$NUMBER rn_complex_arctanh$F($NUMBER z) {
    $PART x = abs(z.x);
    $PART y = abs(z.y);
    $NUMBER result = $NUMBER(0, is_nan(y) ? y : $HALFPI);
    if (is_nan(z) && !rn_isinf(z)) {
        result = $NUMBER(is_nonzero(x) ? $NAN : x, $NAN);
    } else if (!rn_isinf(z) && max(x, y) > rn_far_size$F) {
        precise $NUMBER scaled = $NUMBER(x, y) * rn_exact_two_to$F(-rn_rescaling$F);
        precise $PART part = rn_divide(scaled.x, dot(scaled, scaled)) * rn_exact_two_to$F(-rn_rescaling$F);
        result.x = part;
    } else if (!rn_isinf(z)) {
        precise $PART gap = 1.0$LF - x;
        result.x = gap == 0.0$LF && y < rn_near_size$F
                       ? 0.5$LF * ($PART(0.6931471805599453lf) - rn_log$F(y))
                       : 0.25$LF * rn_log1p$F(rn_divide(4.0$LF * x, gap * gap + y * y));
        result.y = 0.5$LF * rn_arctan2$F(2.0$LF * y, gap * (1.0$LF + x) - y * y);
    }
    return $NUMBER(rn_copysign(result.x, z.x), rn_copysign(result.y, z.y));
}
$NUMBER rn_complex_arctan$F($NUMBER z) { return rn_complex_arctanh$F(z.yx).yx; }
#end
