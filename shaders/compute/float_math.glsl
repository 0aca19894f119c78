// C's functions for floats, to a relative error of about 1e-6 on every driver. GLSL's own promise
// far less. Each is a Taylor series after a reduction of the argument. None uses doubles, which
// some GPUs emulate, or a loop, and none relies on fma being fused.
#include "words.glsl"

bool rn_is_negative(float x) { return floatBitsToInt(x) < 0; }
float rn_with_sign(float x, bool negative) {
    return uintBitsToFloat((floatBitsToUint(x) & 0x7fffffffu) | (negative ? 0x80000000u : 0u));
}
float rn_infinityf() { return uintBitsToFloat(0x7f800000u); }
float rn_nanf() { return uintBitsToFloat(0x7fc00000u); }
float rn_two_tof(int power) { return intBitsToFloat((power + 127) << 23); }

// Constants are split into a head and a tail. A head has so few bits that multiplying it by a range
// reduction's integer is exact.
const float rn_ln2_headf = 0.693359375;
const float rn_ln2_tailf = -2.12194440e-4;
const float rn_half_pif = 1.57079633;

// These return the rounded result and its rounding error (Knuth's sum and Dekker's product).
vec2 rn_exact_sumf(float a, float b) {
    precise float sum = a + b;
    precise float from_b = sum - a;
    precise float lost = (a - (sum - from_b)) + (b - from_b);
    return vec2(sum, lost);
}
vec2 rn_exact_productf(float a, float b) {
    vec2 high = uintBitsToFloat(floatBitsToUint(vec2(a, b)) & 0xfffff000u);
    precise vec2 low = vec2(a, b) - high;
    precise float product = a * b;
    precise float lost =
        fma(low.x, low.y, fma(low.x, high.y, fma(high.x, low.y, fma(high.x, high.y, -product))));
    return vec2(product, lost);
}

// e^r - 1, for r within ln(2) / 2 of zero.
float rn_small_expm1f(float r) {
    precise float series = fma(0.000198412698, r, 0.00138888889);
    series = fma(series, r, 0.00833333333);
    series = fma(series, r, 0.0416666667);
    series = fma(series, r, 0.166666667);
    series = fma(series, r, 0.5);
    series = fma(series * r, r, r);
    return series;
}

// e^(x + extra) is 2^power * (1 + the result).
float rn_reduced_expf(float x, float extra, out int power) {
    precise float count = roundEven(x * 1.44269504);
    power = int(count);
    precise float r = fma(count, -rn_ln2_headf, x) + fma(count, -rn_ln2_tailf, extra);
    return rn_small_expm1f(r);
}

// (1 + part) * 2^power, in two steps, since the power alone may be out of range.
float rn_scaledf(float part, int power) {
    precise float result =
        ((1.0 + part) * rn_two_tof(power >> 1)) * rn_two_tof(power - (power >> 1));
    return result;
}

float rn_expf(float x) {
    int power;
    float part = rn_reduced_expf(clamp(x, -110.0, 90.0), 0.0, power);
    return rn_is_nan(x) ? x : rn_scaledf(part, power);
}

float rn_exp2f(float x) {
    float bounded = clamp(x, -160.0, 130.0);
    float count = roundEven(bounded);
    precise float r = (bounded - count) * 0.693147181;
    return rn_is_nan(x) ? x : rn_scaledf(rn_small_expm1f(r), int(count));
}

// e^x - 1, for x from -80 to 80.
float rn_bounded_expm1f(float x) {
    int power;
    float part = rn_reduced_expf(x, 0.0, power);
    precise float result = fma(rn_two_tof(power), part, rn_two_tof(power) - 1.0);
    return result;
}

// A positive, finite x is 2^count * (1 + the result), with the last factor near 1.
float rn_reduced_logf(float x, out float count) {
    int bits = floatBitsToInt(x);
    bool subnormal = bits < 0x00800000;
    if (subnormal) bits = floatBitsToInt(float(bits));
    int power = (bits - 0x3f3504f3) >> 23;
    count = float(subnormal ? power - 149 : power);
    precise float f = intBitsToFloat(bits - (power << 23)) - 1.0;
    return f;
}

// log(1 + f) is 2 atanh(s) for s = f / (2 + f), which is 2s + s * the result.
float rn_log_seriesf(float s) {
    precise float z = s * s;
    precise float series = fma(0.181818182, z, 0.222222222);
    series = fma(series, z, 0.285714286);
    series = fma(series, z, 0.4);
    series = fma(series, z, 0.666666667) * z;
    return series;
}

float rn_small_log1pf(float f) {
    precise float s = f / (2.0 + f);
    precise float result = fma(s, rn_log_seriesf(s) - f, f);
    return result;
}

// Returns `ordinary` if x is positive and finite, and otherwise the logarithm's special value.
float rn_log_or_specialf(float x, float ordinary) {
    uint bits = floatBitsToUint(x);
    if (bits - 1u < 0x7f7fffffu) return ordinary;
    return bits << 1 == 0u ? -rn_infinityf() : bits == 0x7f800000u ? x : rn_nanf();
}

float rn_logf(float x) {
    float count;
    float part = rn_small_log1pf(rn_reduced_logf(x, count));
    precise float result = fma(count, rn_ln2_headf, fma(count, rn_ln2_tailf, part));
    return rn_log_or_specialf(x, result);
}

float rn_log2f(float x) {
    float count;
    float part = rn_small_log1pf(rn_reduced_logf(x, count));
    precise float result = fma(part, 1.44269504, count);
    return rn_log_or_specialf(x, result);
}

// log(1 + x), for x from -0.25 to 1e30.
float rn_bounded_log1pf(float x) {
    vec2 sum = rn_exact_sumf(1.0, x);
    precise float result = x < 0.4 ? rn_small_log1pf(x) : rn_logf(sum.x) + sum.y / sum.x;
    return result;
}

// x^y for an integer y from 0 to 15. With a literal y, only the needed multiplications remain.
float rn_whole_powerf(float x, float y) {
    int bits = int(y);
    precise float square = x * x;
    precise float fourth = square * square;
    precise float result = ((bits & 1) != 0 ? x : 1.0) * ((bits & 2) != 0 ? square : 1.0);
    result *= (bits & 4) != 0 ? fourth : 1.0;
    result *= (bits & 8) != 0 ? fourth * fourth : 1.0;
    return result;
}

// The logarithm of a positive, finite number as the sum of two floats.
vec2 rn_long_logf(float x) {
    float count;
    float f = rn_reduced_logf(x, count);
    vec2 below = rn_exact_sumf(2.0, f);
    precise float inverse = 1.0 / below.x;
    precise float s = f * inverse;
    vec2 back = rn_exact_productf(s, below.x);
    precise float s_lost = fma(-s, below.y, (f - back.x) - back.y) * inverse;
    precise float head = count * rn_ln2_headf;
    vec2 sum = rn_exact_sumf(head, 2.0 * s);
    precise float small = fma(s, rn_log_seriesf(s), fma(2.0 * s_lost, fma(s, s, 1.0), sum.y));
    return rn_exact_sumf(sum.x, fma(count, rn_ln2_tailf, small));
}

// x^y for a positive, finite x. y magnifies the logarithm's error, so that is kept in two floats.
float rn_positive_powerf(float x, float y) {
    vec2 natural = rn_long_logf(x);
    vec2 exponent = rn_exact_productf(natural.x, y);
    if (abs(exponent.x) > 110.0) return exponent.x > 0.0 ? rn_infinityf() : 0.0;
    int power;
    precise float extra = fma(natural.y, y, exponent.y);
    float part = rn_reduced_expf(exponent.x, extra, power);
    return rn_scaledf(part, power);
}

float rn_powerf(float x, float y) {
    if (rn_is_nan(y)) return floatBitsToInt(x) == 0x3f800000 ? x : y;
    bool whole = floor(y) == y;
    if (whole && y >= 0.0 && y < 16.0) return rn_whole_powerf(x, y);
    if (rn_is_nan(x)) return x;
    float size = abs(x);
    bool ordinary = (floatBitsToUint(x) & 0x7fffffffu) - 1u < 0x7f7fffffu;
    if (ordinary && rn_is_negative(x) && !whole) return rn_nanf();
    float result = size == 1.0 ? 1.0 : (size > 1.0) == (y > 0.0) ? rn_infinityf() : 0.0;
    if (ordinary && abs(y) < 1e20) result = rn_positive_powerf(size, y);
    return rn_with_sign(result, rn_is_negative(x) && whole && floor(0.5 * y) != 0.5 * y);
}

// Payne and Hanek's reduction: only 96 binary digits of 2 / pi affect the angle and its quadrant.
float rn_reduced_huge_anglef(float size, out int quadrant) {
    uint bits = floatBitsToUint(size);
    // The digits that are skipped, counted from 32 places before the point.
    int skipped = int(bits >> 23) - 120;
    uvec4 words = skipped < 32    ? uvec4(0u, 0xa2f9836eu, 0x4e441529u, 0xfc2757d1u)
                  : skipped < 64  ? uvec4(0xa2f9836eu, 0x4e441529u, 0xfc2757d1u, 0xf534ddc0u)
                  : skipped < 96  ? uvec4(0x4e441529u, 0xfc2757d1u, 0xf534ddc0u, 0xdb629599u)
                  : skipped < 128 ? uvec4(0xfc2757d1u, 0xf534ddc0u, 0xdb629599u, 0x3c439041u)
                                  : uvec4(0xf534ddc0u, 0xdb629599u, 0x3c439041u, 0xfe5163abu);
    uvec3 digits = words.xyz << (skipped & 31) | words.yzw >> 1 >> (~skipped & 31);
    uvec3 high, low;
    umulExtended(digits, uvec3((bits & 0x7fffffu) | 0x800000u), high, low);
    // The product modulo 2^96, without its lowest word. Its point lies after its second bit.
    uint middle = low.y + high.z;
    uint top = low.x + high.y + uint(middle < low.y);
    quadrant = int((top + 0x20000000u) >> 30);
    // The fraction of a quadrant, which may be negative, in 64 bits.
    uvec2 fraction = uvec2(top << 2 | middle >> 30, middle << 2);
    bool negative = int(fraction.x) < 0;
    if (negative) fraction = ~fraction;
    float unit = rn_two_tof(-32);
    precise float angle = fma(float(fraction.y), unit, float(fraction.x)) * (rn_half_pif * unit);
    return negative ? -angle : angle;
}

// |x| is quadrant * pi / 2, plus the result.
float rn_reduced_anglef(float x, out int quadrant) {
    float size = abs(x);
    if ((floatBitsToUint(x) & 0x7fffffffu) > floatBitsToUint(6000.0)) {
        float angle = rn_reduced_huge_anglef(size, quadrant);
        return rn_is_finite(x) ? angle : rn_nanf();
    }
    precise float count = roundEven(size * 0.636619772);
    quadrant = int(count);
    precise float angle = fma(count, -1.5703125, size);
    angle = fma(count, -4.837512969970703e-4, angle);
    angle = fma(count, -7.549533620476723e-8, angle);
    angle = fma(count, -2.5633440682570896e-12, angle);
    return angle;
}

float rn_sine_atf(float r, int quadrant) {
    precise float z = r * r;
    precise float odd =
        fma(fma(fma(2.75573192e-06, z, -0.000198412698), z, 0.00833333333), z, -0.166666667);
    precise float even = fma(fma(fma(2.48015873e-05, z, -0.00138888889), z, 0.0416666667), z, -0.5);
    precise float value = (quadrant & 1) == 0 ? fma(r * z, odd, r) : fma(z, even, 1.0);
    return (quadrant & 2) == 0 ? value : -value;
}

float rn_sinf(float x) {
    int quadrant;
    float angle = rn_reduced_anglef(x, quadrant);
    return rn_sine_atf(angle, rn_is_negative(x) ? quadrant + 2 : quadrant);
}

float rn_cosf(float x) {
    int quadrant;
    float angle = rn_reduced_anglef(x, quadrant);
    return rn_sine_atf(angle, quadrant + 1);
}

float rn_tanf(float x) {
    int quadrant;
    float angle = rn_reduced_anglef(x, quadrant);
    precise float value = rn_sine_atf(angle, quadrant) / rn_sine_atf(angle, quadrant + 1);
    return rn_is_negative(x) ? -value : value;
}

float rn_arctan2f(float y, float x) {
    float small = min(abs(x), abs(y));
    float large = max(abs(x), abs(y));
    // Drivers divide by a reciprocal, which must itself be an ordinary float.
    precise vec2 sides =
        vec2(small, large) * (large > 1e30 ? 0.0625 : large < 1e-30 ? 16777216.0 : 1.0);
    bool past_eighth = sides.x > 0.4142 * sides.y;
    if (past_eighth) sides = vec2(sides.x - sides.y, sides.x + sides.y);
    precise float t = sides.x / sides.y;
    if (small == large) t = 0.0;
    precise float z = t * t;
    precise float series = fma(0.0588235294, z, -0.0666666667);
    series = fma(series, z, 0.0769230769);
    series = fma(series, z, -0.0909090909);
    series = fma(series, z, 0.111111111);
    series = fma(series, z, -0.142857143);
    series = fma(series, z, 0.2);
    series = fma(series, z, -0.333333333);
    precise float angle = fma(t * z, series, t);
    if (past_eighth || !rn_is_finite(small)) angle += 0.5 * rn_half_pif;
    if (abs(y) > abs(x)) angle = rn_half_pif - angle;
    if (rn_is_negative(x)) angle = 2.0 * rn_half_pif - angle;
    return rn_is_nan(x) || rn_is_nan(y) ? rn_nanf() : rn_with_sign(angle, rn_is_negative(y));
}
float rn_arctanf(float x) { return rn_arctan2f(x, 1.0); }
float rn_other_sidef(float x) {
    precise float square = (1.0 - x) * (1.0 + x);
    return square < 0.0 ? rn_nanf() : sqrt(square);
}
float rn_arcsinf(float x) { return rn_arctan2f(x, rn_other_sidef(x)); }
float rn_arccosf(float x) { return rn_arctan2f(rn_other_sidef(x), x); }

// Returns e^|x| / 2, even where e^|x| itself would overflow.
float rn_half_expf(float x) {
    int power;
    float part = rn_reduced_expf(min(abs(x), 90.0), 0.0, power);
    return rn_scaledf(part, power - 1);
}
float rn_coshf(float x) {
    float grown = rn_half_expf(x);
    precise float result = grown + 0.25 / grown;
    return rn_is_nan(x) ? x : result;
}
float rn_sinhf(float x) {
    float t = rn_bounded_expm1f(min(abs(x), 20.0));
    precise float size = abs(x) > 20.0 ? rn_half_expf(x) : 0.5 * (t + t / (t + 1.0));
    return rn_is_nan(x) ? x : rn_with_sign(size, rn_is_negative(x));
}
float rn_tanhf(float x) {
    float t = rn_bounded_expm1f(2.0 * min(abs(x), 10.0));
    precise float size = abs(x) > 9.0 ? 1.0 : min(t / (t + 2.0), 1.0);
    return rn_is_nan(x) ? x : rn_with_sign(size, rn_is_negative(x));
}

// Past 1e9, the inverses of sinh and cosh are both log(2x).
float rn_arcsinhf(float x) {
    float a = abs(x);
    precise float size = a > 1e9 ? rn_logf(a) + 0.693147181
                                 : rn_bounded_log1pf(a + a * a / (1.0 + sqrt(fma(a, a, 1.0))));
    return rn_is_nan(x) ? x : rn_with_sign(size, rn_is_negative(x));
}
float rn_arccoshf(float x) {
    precise float t = x - 1.0;
    precise float result =
        x > 1e9 ? rn_logf(x) + 0.693147181 : rn_bounded_log1pf(t + sqrt(t * (t + 2.0)));
    return rn_is_nan(x) || x < 1.0 ? rn_nanf() : result;
}
float rn_arctanhf(float x) {
    float a = abs(x);
    precise float size = a == 1.0 ? rn_infinityf() : 0.5 * rn_bounded_log1pf(2.0 * a / (1.0 - a));
    return rn_is_nan(x) || a > 1.0 ? rn_nanf() : rn_with_sign(size, rn_is_negative(x));
}
