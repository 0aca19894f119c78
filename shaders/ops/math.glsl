// NumPy's functions, accurate and with its special cases. GLSL has none of them for doubles, and
// promises little for floats. All are Taylor series after a reduction of the argument. Nothing
// relies on fma, which need not be fused.

bool is_finite(double x) { return rn_is_finite(x); }
bool is_negative(double x) { return unpackDouble2x32(x).y >= 0x80000000u; }
double with_sign(double x, bool negative) {
    uvec2 words = unpackDouble2x32(x);
    return packDouble2x32(uvec2(words.x, (words.y & 0x7fffffffu) | (negative ? 0x80000000u : 0u)));
}
double two_to(int power) { return packDouble2x32(uvec2(0, (power + 1023) << 20)); }

// A head has so few bits that its product with a reduction's count is exact.
double ln2_head() { return from_words(0x3fe62e42u, 0xfee00000u); }
const double ln2_tail = 1.9082149292705877e-10lf;
double half_pi() { return from_words(0x3ff921fbu, 0x54442d18u); }
double half_pi_head() { return from_words(0x3ff921fbu, 0x54400000u); }
double half_pi_middle() { return from_words(0x3dd0b461u, 0x1a600000u); }
const double half_pi_tail = 2.0222662487959506e-21lf;

// Each gives the rounded result, and what rounding lost (Knuth's sum and Dekker's product).
dvec2 exact_sum(double a, double b) {
    precise double sum = a + b;
    precise double from_b = sum - a;
    precise double lost = (a - (sum - from_b)) + (b - from_b);
    return dvec2(sum, lost);
}
dvec2 halves_of(double x) {
    uvec2 words = unpackDouble2x32(x);
    double high = packDouble2x32(uvec2(words.x & 0xf8000000u, words.y));
    precise double low = x - high;
    return dvec2(high, low);
}
dvec2 exact_product(double a, double b) {
    dvec2 p = halves_of(a);
    dvec2 q = halves_of(b);
    precise double product = a * b;
    precise double lost = (((p.x * q.x - product) + p.x * q.y) + p.y * q.x) + p.y * q.y;
    return dvec2(product, lost);
}

double rn_sqrt(double x) {
    if (is_nan(x) || x < 0.0lf) return not_a_number();
    return x == 0.0lf || !is_finite(x) ? x : rn_root(x);
}

// e^(x + extra) is 2^power * (1 + the result).
double reduced_exp(double x, double extra, out int power) {
    double count = roundEven(x * 1.4426950408889634lf);
    power = int(count);
    precise double head = x - count * ln2_head();
    dvec2 r = exact_sum(head, extra - count * ln2_tail);
    double series = 1.1470745597729725e-11lf;
    series = series * r.x + 1.6059043836821613e-10lf;
    series = series * r.x + 2.08767569878681e-09lf;
    series = series * r.x + 2.505210838544172e-08lf;
    series = series * r.x + 2.755731922398589e-07lf;
    series = series * r.x + 2.7557319223985893e-06lf;
    series = series * r.x + 2.48015873015873e-05lf;
    series = series * r.x + 0.0001984126984126984lf;
    series = series * r.x + 0.001388888888888889lf;
    series = series * r.x + 0.008333333333333333lf;
    series = series * r.x + 0.041666666666666664lf;
    series = series * r.x + 0.16666666666666666lf;
    series = series * r.x + 0.5lf;
    precise double result = r.x + (r.y * (1.0lf + r.x) + r.x * r.x * series);
    return result;
}

double exp_of_sum(double x, double extra) {
    if (is_nan(x)) return x;
    if (abs(x) > 750.0lf) return x > 0.0lf ? infinity() : 0.0lf;
    int power;
    precise double mantissa = 1.0lf + reduced_exp(x, extra, power);
    // In two steps, since the power alone may be out of range.
    precise double result = (mantissa * two_to(power >> 1)) * two_to(power - (power >> 1));
    return result;
}

double rn_exp(double x) { return exp_of_sum(x, 0.0lf); }

double rn_expm1(double x) {
    if (is_nan(x) || abs(x) > 40.0lf) return rn_exp(x) - 1.0lf;
    int power;
    double part = reduced_exp(x, 0.0lf, power);
    precise double result = two_to(power) * part + (two_to(power) - 1.0lf);
    return x == 0.0lf ? x : result;
}

// The logarithm of a positive, finite number as the sum of two doubles, for pow.
dvec2 long_log(double x) {
    bool tiny = unpackDouble2x32(x).y < 0x00100000u;
    uvec2 words = unpackDouble2x32(tiny ? x * two_to(54) : x);
    // The mantissa is brought between the square roots of a half and of two.
    int power = int(words.y - 0x3fe6a09eu) >> 20;
    double m = packDouble2x32(uvec2(words.x, words.y - uint(power << 20)));
    double count = double(tiny ? power - 54 : power);
    // log(m) is 2 atanh(s).
    dvec2 below = exact_sum(m, 1.0lf);
    precise double s = rn_quotient(m - 1.0lf, below.x);
    dvec2 back = exact_product(s, below.x);
    precise double remainder = (((m - 1.0lf) - back.x) - back.y) - s * below.y;
    double s_lost = rn_quotient(remainder, below.x);
    double z = s * s;
    double series = 0.08lf;
    series = series * z + 0.08695652173913043lf;
    series = series * z + 0.09523809523809523lf;
    series = series * z + 0.10526315789473684lf;
    series = series * z + 0.11764705882352941lf;
    series = series * z + 0.13333333333333333lf;
    series = series * z + 0.15384615384615385lf;
    series = series * z + 0.18181818181818182lf;
    series = series * z + 0.2222222222222222lf;
    series = series * z + 0.2857142857142857lf;
    series = series * z + 0.4lf;
    series = series * z + 0.6666666666666666lf;
    dvec2 sum = exact_sum(count * ln2_head(), 2.0lf * s);
    precise double small = sum.y + (count * ln2_tail + 2.0lf * s_lost * (1.0lf + z));
    dvec2 with_series = exact_sum(sum.x, s * z * series);
    return exact_sum(with_series.x, with_series.y + small);
}

double log_times(double x, double factor, double factor_lost) {
    if (is_nan(x) || x < 0.0lf) return not_a_number();
    if (x == 0.0lf || !is_finite(x)) return x == 0.0lf ? -infinity() : x;
    dvec2 natural = long_log(x);
    dvec2 product = exact_product(natural.x, factor);
    precise double result = product.x + (product.y + natural.y * factor + natural.x * factor_lost);
    return result;
}

double rn_log(double x) { return log_times(x, 1.0lf, 0.0lf); }
double rn_log2(double x) {
    return log_times(x, from_words(0x3ff71547u, 0x652b82feu), 2.0355273740931033e-17lf);
}
double rn_log10(double x) {
    return log_times(x, from_words(0x3fdbcb7bu, 0x1526e50eu), 1.098319650216765e-17lf);
}
double rn_log1p(double x) {
    dvec2 sum = exact_sum(1.0lf, x);
    if (!is_finite(x) || x <= -1.0lf) return rn_log(sum.x);
    return sum.x == 1.0lf ? x : rn_log(sum.x) + rn_quotient(sum.y, sum.x);
}

double rn_power(double x, double y) {
    if ((!is_nan(y) && y == 0.0lf) || (!is_nan(x) && x == 1.0lf)) return 1.0lf;
    if (is_nan(x) || is_nan(y)) return not_a_number();
    bool huge = abs(y) > 1e18lf;
    bool whole = huge || floor(y) == y;
    bool odd = !huge && whole && floor(0.5lf * y) != 0.5lf * y;
    double size = abs(x);
    double result;
    if (size == 0.0lf || !is_finite(size) || abs(y) > 1e30lf) {
        result = size == 1.0lf ? 1.0lf : (size > 1.0lf) == (y > 0.0lf) ? infinity() : 0.0lf;
    } else if (x < 0.0lf && !whole) {
        return not_a_number();
    } else {
        dvec2 natural = long_log(size);
        dvec2 exponent = exact_product(natural.x, y);
        result = exp_of_sum(exponent.x, exponent.y + natural.y * y);
    }
    return with_sign(result, odd && is_negative(x));
}

// The binary digits of 2 / pi, 32 at a time; 0 before the point.
uint two_over_pi(int word) {
    switch (word) {
        case 0: return 0xa2f9836eu; case 1: return 0x4e441529u; case 2: return 0xfc2757d1u;
        case 3: return 0xf534ddc0u; case 4: return 0xdb629599u; case 5: return 0x3c439041u;
        case 6: return 0xfe5163abu; case 7: return 0xdebbc561u; case 8: return 0xb7246e3au;
        case 9: return 0x424dd2e0u; case 10: return 0x06492eeau; case 11: return 0x09d1921cu;
        case 12: return 0xfe1deb1cu; case 13: return 0xb129a73eu; case 14: return 0xe88235f5u;
        case 15: return 0x2ebb4484u; case 16: return 0xe99c7026u; case 17: return 0xb45f7e41u;
        case 18: return 0x3991d639u; case 19: return 0x835339f4u; case 20: return 0x9c845f8bu;
        case 21: return 0xbdf9283bu; case 22: return 0x1ff897ffu; case 23: return 0xde05980fu;
        case 24: return 0xef2f118bu; case 25: return 0x5a0a6d1fu; case 26: return 0x6d367ecfu;
        case 27: return 0x27cb09b7u; case 28: return 0x4f463f66u; case 29: return 0x9e5fea2du;
        case 30: return 0x7527bac7u; case 31: return 0xebe5f17bu; case 32: return 0x3d0739f7u;
        case 33: return 0x8a5292eau; case 34: return 0x6bfb5fb1u; case 35: return 0x1f8d5d08u;
        case 36: return 0x56033046u; case 37: return 0xfc7b6babu;
    }
    return 0u;
}

// Payne and Hanek's reduction: only 192 of those digits can affect the angle and its quadrant.
double reduced_huge_angle(double size, out int quadrant) {
    uvec2 words = unpackDouble2x32(size);
    uvec2 mantissa = uvec2(words.x, (words.y & 0xfffffu) | 0x100000u);
    int skipped = int(words.y >> 20) - 1077;
    int shift = skipped & 31;
    uint carry = 0u;
    uint digits = 0u;
    // From the lowest word up, modulo 2^192. The product's point lies after its second bit.
    uvec4 top = uvec4(0);
    uint carry_of_high = 0u;
    for (int word = 5; word >= 0; --word) {
        uint lower_digits = digits;
        int at = (skipped >> 5) + word;
        digits = two_over_pi(at) << shift | (two_over_pi(at + 1) >> 1) >> (31 - shift);
        uvec2 high, low;
        umulExtended(uvec2(digits, lower_digits), mantissa, high, low);
        uvec3 over;
        uint sum = uaddCarry(uaddCarry(low.x, carry, over.x), low.y, over.y);
        top = uvec4(uaddCarry(sum, carry_of_high, over.z), top.xyz);
        carry = high.x + over.x;
        carry_of_high = high.y + over.y + over.z;
    }
    quadrant = int((top.x + 0x20000000u) >> 30);
    precise double turns = double(int(top.x << 2) >> 2) * two_to(32) + double(top.y);
    turns = (turns * two_to(32) + double(top.z)) + double(top.w) * two_to(-32);
    return turns * two_to(-94) * half_pi();
}

// x is quadrant * pi / 2, plus the result.
double reduced_angle(double x, out int quadrant) {
    if (abs(x) < 1e6lf) {
        double count = roundEven(x * 0.6366197723675814lf);
        quadrant = int(count);
        precise double angle =
            ((x - count * half_pi_head()) - count * half_pi_middle()) - count * half_pi_tail;
        return angle;
    }
    double angle = reduced_huge_angle(abs(x), quadrant);
    if (x < 0.0lf) quadrant = -quadrant;
    return x < 0.0lf ? -angle : angle;
}

double sine_at(double r, int quadrant) {
    double z = r * r;
    double odd = 2.8114572543455206e-15lf;
    odd = odd * z - 7.647163731819816e-13lf;
    odd = odd * z + 1.6059043836821613e-10lf;
    odd = odd * z - 2.505210838544172e-08lf;
    odd = odd * z + 2.7557319223985893e-06lf;
    odd = odd * z - 0.0001984126984126984lf;
    odd = odd * z + 0.008333333333333333lf;
    odd = odd * z - 0.16666666666666666lf;
    double even = 4.779477332387385e-14lf;
    even = even * z - 1.1470745597729725e-11lf;
    even = even * z + 2.08767569878681e-09lf;
    even = even * z - 2.755731922398589e-07lf;
    even = even * z + 2.48015873015873e-05lf;
    even = even * z - 0.001388888888888889lf;
    even = even * z + 0.041666666666666664lf;
    even = even * z - 0.5lf;
    double value = (quadrant & 1) == 0 ? r + r * z * odd : 1.0lf + z * even;
    return (quadrant & 2) == 0 ? value : -value;
}

float sine_at(float r, int quadrant) {
    float z = r * r;
    float odd = 2.75573192e-06;
    odd = odd * z - 0.000198412698;
    odd = odd * z + 0.00833333333;
    odd = odd * z - 0.166666667;
    float even = -2.75573192e-07;
    even = even * z + 2.48015873e-05;
    even = even * z - 0.00138888889;
    even = even * z + 0.0416666667;
    even = even * z - 0.5;
    float value = (quadrant & 1) == 0 ? r + r * z * odd : 1.0 + z * even;
    return (quadrant & 2) == 0 ? value : -value;
}

#define RN_TRIGONOMETRY(real)                                                          \
    real shifted_sine(real x, int quarters) {                                          \
        if (!rn_is_finite(x)) return real(not_a_number());                             \
        int quadrant;                                                                  \
        real angle = real(reduced_angle(double(x), quadrant));                         \
        return sine_at(angle, quadrant + quarters);                                    \
    }                                                                                  \
    real rn_sin(real x) { return shifted_sine(x, 0); }                                 \
    real rn_cos(real x) { return shifted_sine(x, 1); }
RN_TRIGONOMETRY(double)
RN_TRIGONOMETRY(float)

double rn_tan(double x) {
    if (!is_finite(x)) return not_a_number();
    int quadrant;
    double angle = reduced_angle(x, quadrant);
    return rn_quotient(sine_at(angle, quadrant), sine_at(angle, quadrant + 1));
}

double rn_arctan2(double y, double x) {
    if (is_nan(x) || is_nan(y)) return not_a_number();
    double small = min(abs(x), abs(y));
    double large = max(abs(x), abs(y));
    double t = large == 0.0lf ? 0.0lf : small == large ? 1.0lf : rn_quotient(small, large);
    bool past_eighth = t > 0.4142lf;
    if (past_eighth) t = rn_quotient(t - 1.0lf, t + 1.0lf);
    double series = 0.0lf;
#each TERM < 21
    series = 1.0lf / double(43 - 2 * $TERM) - t * t * series;
#end
    double angle = t - t * t * t * series;
    if (past_eighth) angle += 0.5lf * half_pi();
    if (abs(y) > abs(x)) angle = half_pi() - angle;
    return with_sign(is_negative(x) ? 2.0lf * half_pi() - angle : angle, is_negative(y));
}
double rn_arctan(double x) { return rn_arctan2(x, 1.0lf); }
double other_side(double x) {
    precise double square = (1.0lf - x) * (1.0lf + x);
    return rn_sqrt(square);
}
double rn_arcsin(double x) { return rn_arctan2(x, other_side(x)); }
double rn_arccos(double x) { return rn_arctan2(other_side(x), x); }

// Half of e^x, also where the whole would overflow.
double half_exp(double x) {
    double root = rn_exp(0.5lf * x);
    precise double result = (0.5lf * root) * root;
    return result;
}
double rn_cosh(double x) {
    if (!is_nan(x) && abs(x) > 40.0lf) return half_exp(abs(x));
    double grown = rn_exp(x);
    return 0.5lf * (grown + rn_quotient(1.0lf, grown));
}
double rn_sinh(double x) {
    double t = rn_expm1(min(abs(x), 40.0lf));
    double size = abs(x) > 40.0lf ? half_exp(abs(x)) : 0.5lf * (t + rn_quotient(t, t + 1.0lf));
    return is_nan(x) ? x : with_sign(size, is_negative(x));
}
double rn_tanh(double x) {
    double t = rn_expm1(2.0lf * min(abs(x), 20.0lf));
    return is_nan(x) ? x : with_sign(rn_quotient(t, t + 2.0lf), is_negative(x));
}

// The commonest functions of floats need few doubles, which most GPUs are slow at.
float rn_exp(float x) {
    if (is_nan(x)) return x;
    x = clamp(x, -110.0, 90.0);
    float count = roundEven(x * 1.44269504);
    precise float r = (x - count * 0.693359375) + count * 2.12194440e-4;
    float series = 0.000198412698;
    series = series * r + 0.00138888889;
    series = series * r + 0.00833333333;
    series = series * r + 0.0416666667;
    series = series * r + 0.166666667;
    series = series * r + 0.5;
    series = series * r + 1.0;
    series = series * r + 1.0;
    return float(double(series) * two_to(int(count)));
}

float rn_log(float x) {
    uint bits = floatBitsToUint(x);
    if (bits - 0x00800000u >= 0x7f000000u) return float(rn_log(double(x)));
    int power = int(bits - 0x3f3504f3u) >> 23;
    precise float f = uintBitsToFloat(bits - uint(power << 23)) - 1.0;
    float s = f / (2.0 + f);
    float z = s * s;
    float series = 0.222222222;
    series = series * z + 0.285714286;
    series = series * z + 0.4;
    series = series * z + 0.666666667;
    precise float result =
        float(power) * 0.693359375 + ((f - s * (f - z * series)) - float(power) * 2.12194440e-4);
    return result;
}

// Through a double, it is rounded correctly on every device.
float rn_sqrt(float x) { return float(rn_sqrt(double(x))); }
