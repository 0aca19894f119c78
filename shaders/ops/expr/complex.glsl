// The functions of expressions on complex numbers, with C's special cases. On a branch cut, the
// sign of a zero picks the side. A function with no vec2 version goes through its dvec2 version.

// As in NumPy, complex numbers are ordered by their real parts, and then by their imaginary parts.
// A product fuses the same terms as NumPy's does on a processor that has fma.
#define RN_COMPLEX(type)                                                                       \
    RN_ARITHMETIC(type)                                                                        \
    type rn_multiply(type a, type b) {                                                         \
        precise type c = fma(a.xx, b, a.y * type(-b.y, b.x));                                  \
        return c;                                                                              \
    }                                                                                          \
    bool rn_less(type a, type b) {                                                             \
        return !is_nan(a) && !is_nan(b) && (a.x < b.x || (a.x == b.x && a.y < b.y));           \
    }                                                                                          \
    bool rn_less_equal(type a, type b) { return rn_less(a, b) || rn_equal(a, b); }             \
    bool rn_isfinite(type z) { return rn_is_finite(z); }                                       \
    bool rn_isinf(type z) { return rn_isinf(z.x) || rn_isinf(z.y); }                           \
    type rn_conj(type z) { return conjugate(z); }                                              \
    type rn_rint(type z) { return type(rn_rint(z.x), rn_rint(z.y)); }                          \
    RN_CHOICES(type)

RN_COMPLEX(vec2)
RN_COMPLEX(dvec2)

dvec2 rn_complex_nan() { return dvec2(rn_not_a_number()); }
dvec2 rn_times_i(dvec2 z) { return dvec2(-z.y, z.x); }
dvec2 rn_over_i(dvec2 z) { return dvec2(z.y, -z.x); }

// Smith's method, which divides by the larger part of b first, so that nothing overflows early.
dvec2 rn_complex_divide(dvec2 a, dvec2 b) {
    if (is_nan(b)) return rn_complex_nan();
    if (!is_nonzero(b)) return a * rn_infinity();
    bool is_steep = abs(b.y) > abs(b.x);
    if (is_steep) b = b.yx;
    precise double ratio = rn_quotient(b.y, b.x);
    precise double scale = rn_quotient(1.0lf, b.x + b.y * ratio);
    precise dvec2 result = scale * (is_steep ? dvec2(a.x * ratio + a.y, a.y * ratio - a.x)
                                             : dvec2(a.x + a.y * ratio, a.y - a.x * ratio));
    return result;
}
dvec2 rn_complex_reciprocal(dvec2 z) {
    if (is_nan(z)) return rn_complex_nan();
    bool is_steep = abs(z.y) > abs(z.x);
    if (is_steep) z = z.yx;
    precise double ratio = rn_quotient(z.y, z.x);
    precise double below = z.x + z.y * ratio;
    dvec2 parts = dvec2(rn_quotient(1.0lf, below), rn_quotient(ratio, below));
    return conjugate(is_steep ? parts.yx : parts);
}

dvec2 rn_complex_sign(dvec2 z) {
    if (rn_isinf(z.x) && rn_isinf(z.y)) return rn_complex_nan();
    if (rn_isinf(z.x)) return dvec2(rn_sign(z.x), 0);
    if (rn_isinf(z.y)) return dvec2(0, rn_sign(z.y));
    if (!is_nonzero(z)) return dvec2(0);
    // The size must neither overflow nor be subnormal.
    double largest = max(abs(z.x), abs(z.y));
    z *= rn_exact_two_to(largest > 1e307lf ? -1 : largest < 1e-300lf ? 100 : 0);
    double size = rn_hypot(z.x, z.y);
    return dvec2(rn_quotient(z.x, size), rn_quotient(z.y, size));
}

dvec2 rn_complex_sqrt(dvec2 z) {
    if (rn_isinf(z.y)) return dvec2(rn_infinity(), z.y);
    if (!is_nonzero(z)) return dvec2(0, z.y);
    if (is_nan(z.x)) return rn_complex_nan();
    int power = rn_squaring_power(max(abs(z.x), abs(z.y)));
    precise dvec2 scaled = abs(z) * rn_exact_two_to(power);
    precise double large =
        rn_sqrt(0.5lf * (scaled.x + rn_hypot(scaled.x, scaled.y))) * rn_exact_two_to(-power / 2);
    double small = rn_quotient(abs(z.y), 2.0lf * large);
    dvec2 root = z.x < 0.0lf ? dvec2(small, large) : dvec2(large, small);
    return dvec2(root.x, rn_copysign(root.y, z.y));
}

// The cosine and the sine, from one reduction of the angle.
dvec2 rn_phase(double angle) {
    if (!rn_is_finite(angle)) return rn_complex_nan();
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

// A product in which a zero outweighs an infinity or a NaN, so that the axes map onto the axes.
double rn_axis_product(double a, double b) {
    precise double product = a * b;
    return is_nonzero(a) && is_nonzero(b) ? product : rn_with_sign(0.0lf, rn_signbit(a) != rn_signbit(b));
}

// A large e^x is applied as two factors, since it may overflow where the result does not.
dvec2 rn_complex_exp(dvec2 z) {
    if (rn_isinf(z.x) && !rn_is_finite(z.y))
        return z.x < 0.0lf ? dvec2(0, rn_copysign(0.0lf, z.y)) : dvec2(z.x, rn_not_a_number());
    bool is_large = z.x > 700.0lf;
    double grown = rn_exp(is_large ? 0.5lf * z.x : z.x);
    precise dvec2 result = (rn_phase(z.y) * grown) * (is_large ? grown : 1.0lf);
    return is_nonzero(z.y) ? result : dvec2(result.x, z.y);
}
vec2 rn_complex_expf(vec2 z) {
    if (rn_isinf(z.x) && !rn_is_finite(z.y))
        return z.x < 0.0 ? vec2(0, rn_copysign(0.0, z.y)) : vec2(z.x, rn_nanf());
    bool is_large = z.x > 88.0;
    float grown = rn_expf(is_large ? 0.5 * z.x : z.x);
    precise vec2 result = (rn_phasef(z.y) * grown) * (is_large ? grown : 1.0);
    return is_nonzero(z.y) ? result : vec2(result.x, z.y);
}
dvec2 rn_complex_exp2(dvec2 z) { return rn_complex_exp(z * 0.6931471805599453lf); }

dvec2 rn_complex_expm1(dvec2 z) {
    if (!rn_is_finite(z) || abs(z.x) > 1.0lf) {
        dvec2 grown = rn_complex_exp(z);
        return dvec2(grown.x - 1.0lf, grown.y);
    }
    dvec2 phase = rn_phase(z.y);
    double part = rn_expm1(z.x);
    // This is 1 - cos(y), without its cancellation.
    double fall = phase.x > 0.0lf ? rn_quotient(phase.y * phase.y, 1.0lf + phase.x) : 1.0lf - phase.x;
    return dvec2(part * phase.x - fall, (1.0lf + part) * phase.y);
}

// log|z|. Near the unit circle that is small, and needs |z|^2 - 1 in more than a double's digits.
double rn_log_size(dvec2 z) {
    if (!rn_is_finite(z)) return rn_isinf(z) ? rn_infinity() : rn_not_a_number();
    int power = rn_squaring_power(max(abs(z.x), abs(z.y)));
    z *= rn_exact_two_to(power);
    dvec2 first = rn_exact_product(z.x, z.x);
    dvec2 second = rn_exact_product(z.y, z.y);
    dvec2 square = rn_exact_sum(first.x, second.x);
    if (square.x == 0.0lf) return -rn_infinity();
    precise double lost = rn_quotient(square.y + (first.y + second.y), square.x);
    return 0.5lf * (rn_log(square.x) + lost) - double(power) * 0.6931471805599453lf;
}
dvec2 rn_complex_log(dvec2 z) { return dvec2(rn_log_size(z), rn_arctan2(z.y, z.x)); }
dvec2 rn_complex_log2(dvec2 z) { return rn_complex_log(z) * 1.4426950408889634lf; }
dvec2 rn_complex_log10(dvec2 z) { return rn_complex_log(z) * 0.4342944819032518lf; }
dvec2 rn_complex_log1p(dvec2 z) {
    dvec2 sum = rn_exact_sum(1.0lf, z.x);
    dvec2 result = rn_complex_log(dvec2(sum.x, z.y));
    // What the sum lost changes the real part by its product with the derivative.
    if (!is_nan(z) && max(abs(z.x), abs(z.y)) < 0.5lf)
        result.x += rn_quotient(sum.y * sum.x, sum.x * sum.x + z.y * z.y);
    return result;
}

// Like NumPy, this multiplies out a whole power below 100.
dvec2 rn_complex_power(dvec2 a, dvec2 b) {
    if (!is_nonzero(b)) return dvec2(1, 0);
    if (!is_nonzero(a)) return rn_less(0.0lf, b.x) ? dvec2(0) : rn_complex_nan();
    if (is_nan(b) || b.y != 0.0lf || abs(b.x) >= 100.0lf || b.x != floor(b.x))
        return rn_complex_exp(rn_multiply(b, rn_complex_log(a)));
    uint count = uint(abs(b.x));
    dvec2 result = a;
    for (int bit = findMSB(count) - 1; bit >= 0; --bit) {
        result = rn_multiply(result, result);
        if ((count >> bit & 1u) != 0u) result = rn_multiply(result, a);
    }
    return b.x < 0.0lf ? rn_complex_divide(dvec2(1, 0), result) : result;
}

// cosh(x) and sinh(x), but for a `factor` that is left out so that they do not overflow.
dvec2 rn_hyperbolic_pair(double x, out double factor) {
    factor = 1.0lf;
    if (is_nan(x)) return dvec2(x);
    bool is_large = abs(x) > 700.0lf;
    double part = rn_expm1(is_large ? 0.5lf * abs(x) : abs(x));
    double grown = part + 1.0lf;
    double shrunk = rn_quotient(1.0lf, grown);
    if (is_large) factor = grown;
    return 0.5lf * dvec2(grown + shrunk, rn_copysign(is_large ? grown : part + part * shrunk, x));
}

// sinh(z) if `is_odd`, and otherwise cosh(z).
dvec2 rn_hyperbolic(dvec2 z, bool is_odd) {
    if (rn_isinf(z.x) && !rn_is_finite(z.y)) return dvec2(rn_infinity(), rn_not_a_number());
    double factor;
    dvec2 pair = rn_hyperbolic_pair(z.x, factor);
    if (is_odd) pair = pair.yx;
    dvec2 phase = rn_phase(z.y);
    return dvec2(rn_axis_product(rn_axis_product(pair.x, phase.x), factor),
                 rn_axis_product(rn_axis_product(pair.y, phase.y), factor));
}
dvec2 rn_complex_sinh(dvec2 z) { return rn_hyperbolic(z, true); }
dvec2 rn_complex_cosh(dvec2 z) { return rn_hyperbolic(z, false); }
dvec2 rn_complex_tanh(dvec2 z) {
    if (rn_isinf(z.x)) return dvec2(rn_sign(z.x), rn_copysign(0.0lf, z.y));
    if (!rn_is_finite(z))
        return dvec2(is_nonzero(z.x) ? rn_not_a_number() : z.x, is_nonzero(z.y) ? rn_not_a_number() : z.y);
    dvec2 phase = rn_phase(z.y);
    if (abs(z.x) > 22.0lf)
        return dvec2(rn_sign(z.x), 4.0lf * phase.x * phase.y * rn_exp(-2.0lf * abs(z.x)));
    double factor;
    dvec2 pair = rn_hyperbolic_pair(z.x, factor);
    double below = pair.y * pair.y + phase.x * phase.x;
    return dvec2(rn_quotient(pair.x * pair.y, below), rn_quotient(phase.x * phase.y, below));
}
dvec2 rn_complex_sin(dvec2 z) { return rn_over_i(rn_complex_sinh(rn_times_i(z))); }
dvec2 rn_complex_cos(dvec2 z) { return rn_complex_cosh(rn_times_i(z)); }
dvec2 rn_complex_tan(dvec2 z) { return rn_over_i(rn_complex_tanh(rn_times_i(z))); }

// arccos(z) if `of_cosine`, and otherwise arcsin(z). Kahan's formulas take both from the roots of
// 1 - z and 1 + z, with no cancellation. Far from the origin, both are logarithms of 2z.
dvec2 rn_inverse_sine(dvec2 z, bool of_cosine) {
    // The real part is the angle of these sides.
    dvec2 sides = of_cosine ? dvec2(z.x, abs(z.y)) : dvec2(abs(z.y), z.x);
    double height;
    bool is_far = !rn_is_finite(z) || max(abs(z.x), abs(z.y)) > 1e10lf;
    if (is_far) {
        if (!is_nonzero(z.x)) sides = of_cosine ? dvec2(0, 1) : dvec2(1, z.x);
        height = rn_log_size(z) + 0.6931471805599453lf;
    } else {
        dvec2 left = rn_complex_sqrt(dvec2(1.0lf - z.x, -z.y));
        dvec2 right = rn_complex_sqrt(dvec2(1.0lf + z.x, z.y));
        sides = of_cosine ? dvec2(right.x, left.x) : dvec2(left.x * right.x - left.y * right.y, z.x);
        height = rn_arcsinh(left.x * right.y - left.y * right.x);
    }
    double angle = rn_arctan2(sides.y, sides.x) * (of_cosine && !is_far ? 2.0lf : 1.0lf);
    return dvec2(angle, rn_with_sign(height, rn_signbit(z.y) != of_cosine));
}
dvec2 rn_complex_arcsin(dvec2 z) { return rn_inverse_sine(z, false); }
dvec2 rn_complex_arccos(dvec2 z) { return rn_inverse_sine(z, true); }
dvec2 rn_complex_arcsinh(dvec2 z) { return rn_complex_arcsin(z.yx).yx; }
dvec2 rn_complex_arccosh(dvec2 z) {
    dvec2 angle = rn_complex_arccos(z);
    return dvec2(abs(angle.y), rn_copysign(angle.x, z.y));
}

// This works in the first quadrant, and gives the result the signs of z.
dvec2 rn_complex_arctanh(dvec2 z) {
    double x = abs(z.x);
    double y = abs(z.y);
    dvec2 result = dvec2(0, is_nan(y) ? y : rn_half_pi());
    if (is_nan(z) && !rn_isinf(z)) {
        result = dvec2(is_nonzero(x) ? rn_not_a_number() : x, rn_not_a_number());
    } else if (!rn_isinf(z) && max(x, y) > 1e150lf) {
        precise dvec2 scaled = dvec2(x, y) * rn_exact_two_to(-600);
        precise double part = rn_quotient(scaled.x, dot(scaled, scaled)) * rn_exact_two_to(-600);
        result.x = part;
    } else if (!rn_isinf(z)) {
        precise double gap = 1.0lf - x;
        result.x = gap == 0.0lf && y < 1e-150lf
                       ? 0.5lf * (0.6931471805599453lf - rn_log(y))
                       : 0.25lf * rn_log1p(rn_quotient(4.0lf * x, gap * gap + y * y));
        result.y = 0.5lf * rn_arctan2(2.0lf * y, gap * (1.0lf + x) - y * y);
    }
    return dvec2(rn_copysign(result.x, z.x), rn_copysign(result.y, z.y));
}
dvec2 rn_complex_arctan(dvec2 z) { return rn_complex_arctanh(z.yx).yx; }
