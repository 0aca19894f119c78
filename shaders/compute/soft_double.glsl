// IEEE 754 arithmetic on doubles, done in 32-bit integers, for GPUs that have none of their own.
// glsl/rewrites/soft_doubles.cpp turns operators and built-in functions into these calls.
//
// The driver's own emulation is full of branches, and a few dozen operations then take it minutes to
// compile. Nothing here branches. Results round to nearest, and subnormals are kept.
#define RN_INEXACT_DOUBLES 1
#include "doubles.glsl"

const uint rn_sign_bit = 0x80000000u;

uvec2 rn_soft_size(double x) { return unpackDouble2x32(x) & uvec2(~0u, ~rn_sign_bit); }
uint rn_soft_sign_of(double x) { return unpackDouble2x32(x).y & rn_sign_bit; }
double rn_soft_signed(uvec2 size, uint sign) { return packDouble2x32(size | uvec2(0, sign)); }
// A driver may branch for && and ||, so conditions are joined in other ways.
bool rn_soft_below(uvec2 a, uvec2 b) { return a.y < b.y + uint(a.x < b.x); }
int rn_soft_exponent(uvec2 size) { return int(size.y >> 20); }
// The 53 digits of a number. A subnormal has no leading 1.
uvec2 rn_soft_digits(uvec2 size) { return uvec2(size.x, min(size.y, (size.y & 0xfffffu) | 0x100000u)); }

double rn_soft_negative(double x) { return packDouble2x32(unpackDouble2x32(x) ^ uvec2(0, rn_sign_bit)); }
double rn_soft_abs(double x) { return packDouble2x32(rn_soft_size(x)); }
bool rn_soft_isnan(double x) { return rn_magnitude_word(unpackDouble2x32(x)) > rn_infinite_word; }
bool rn_soft_isinf(double x) { return rn_magnitude_word(unpackDouble2x32(x)) == rn_infinite_word; }

double rn_soft_add(double a, double b) {
    uvec2 first = rn_soft_size(a), second = rn_soft_size(b);
    bool swaps = rn_soft_below(first, second);
    uvec2 large = swaps ? second : first, small = swaps ? first : second;
    bool subtracts = rn_soft_sign_of(a) != rn_soft_sign_of(b);
    uint sign = rn_soft_sign_of(swaps ? b : a);
    int exponent = max(rn_soft_exponent(large), 1);
    int gap = min(exponent - max(rn_soft_exponent(small), 1), 63);
    uvec2 sum = rn_wide_left(rn_soft_digits(large), 9);
    uvec2 part = rn_wide_sticky_right(rn_wide_left(rn_soft_digits(small), 9), gap);
    uvec2 difference = rn_wide_difference(sum, part);
    sum = rn_wide_sum(sum, part);
    sum = subtracts ? difference : sum;
    int shift = min(62 - rn_wide_top_bit(sum), exponent);
    uvec2 words = rn_rounded_words(rn_wide_left(sum, shift), exponent + 1 - shift);
    words.y = (sum.x | sum.y) == 0u ? rn_soft_sign_of(a) & rn_soft_sign_of(b) : words.y | sign;
    // An infinity or a NaN is the larger operand, and stays. Opposite infinities make a NaN.
    uint undefined = (subtracts ? small.y : 0u) >= rn_infinite_word ? rn_nan_word : 0u;
    return packDouble2x32(exponent == 0x7ff ? large | uvec2(0, sign | undefined) : words);
}
double rn_soft_subtract(double a, double b) { return rn_soft_add(a, rn_soft_negative(b)); }

double rn_soft_multiply(double a, double b) {
    uvec2 first = rn_soft_size(a), second = rn_soft_size(b);
    uvec2 sizes = uvec2(rn_magnitude_word(first), rn_magnitude_word(second));
    // Only the smaller factor is normalized: two subnormals make 0 anyway.
    bool swaps = sizes.x < sizes.y;
    uvec2 large = swaps ? second : first;
    int exponent;
    uvec2 x = rn_wide_left(rn_significand(swaps ? first : second, exponent), 11);
    uvec2 y = rn_wide_left(rn_soft_digits(large), 10);
    uvec4 high, low;
    umulExtended(x.xxyy, y.xyxy, high, low);
    uvec2 middle = rn_wide_sum(uvec2(low.y, high.y), uvec2(high.x, 0));
    uint lost = middle.x + low.z;
    uvec2 product = rn_wide_sum(uvec2(low.w, high.w), uvec2(middle.y + uint(lost < low.z), 0));
    product = rn_wide_sum(product, uvec2(high.z, 0));
    int is_short = int(product.y < 0x40000000u);
    product = uvec2(product.x << is_short, product.y << is_short | (product.x >> 31 & uint(is_short)));
    product.x |= min(lost | low.x, 1u);
    exponent += rn_soft_exponent(large) - 1022 - is_short;
    uvec2 words = rn_rounded_or_subnormal_words(product, exponent);

    uint smaller = min(sizes.x, sizes.y), larger = max(sizes.x, sizes.y);
    words = smaller == 0u ? uvec2(0) : words;
    words = larger >= rn_infinite_word ? large | uvec2(0, smaller == 0u ? rn_nan_word : 0u) : words;
    return rn_soft_signed(words, rn_soft_sign_of(a) ^ rn_soft_sign_of(b));
}
double rn_soft_divide(double a, double b) { return rn_quotient(a, b); }
double rn_soft_sqrt(double x) { return rn_root(x); }
// GLSL lets fma round its product, and Mesa's drivers all do.
double rn_soft_fma(double a, double b, double c) { return rn_soft_add(rn_soft_multiply(a, b), c); }

bool rn_soft_unless_nan(double a, double b, bool holds) {
    uint larger = max(rn_magnitude_word(unpackDouble2x32(a)), rn_magnitude_word(unpackDouble2x32(b)));
    return (holds ? larger : ~0u) <= rn_infinite_word;
}
bool rn_soft_lessThan(double a, double b) { return rn_soft_unless_nan(a, b, rn_ranks_below(a, b)); }
bool rn_soft_lessThanEqual(double a, double b) { return rn_soft_unless_nan(a, b, !rn_ranks_below(b, a)); }
bool rn_soft_greaterThan(double a, double b) { return rn_soft_lessThan(b, a); }
bool rn_soft_greaterThanEqual(double a, double b) { return rn_soft_lessThanEqual(b, a); }
bool rn_soft_equal(double a, double b) { return rn_soft_unless_nan(a, b, rn_double_rank(a) == rn_double_rank(b)); }
bool rn_soft_notEqual(double a, double b) { return !rn_soft_equal(a, b); }

// As on GPUs that have doubles, a NaN loses to a number.
double rn_soft_min(double a, double b) {
    double number = rn_soft_isnan(a) ? b : a;
    return rn_soft_lessThan(b, a) ? b : number;
}
double rn_soft_max(double a, double b) {
    double number = rn_soft_isnan(a) ? b : a;
    return rn_soft_lessThan(a, b) ? b : number;
}
double rn_soft_clamp(double x, double low, double high) { return rn_soft_min(rn_soft_max(x, low), high); }
double rn_soft_step(double edge, double x) { return rn_soft_lessThan(x, edge) ? 0.0lf : 1.0lf; }
double rn_soft_sign(double x) {
    uint high = rn_magnitude_word(unpackDouble2x32(x)) == 0u ? 0u : 0x3ff00000u;
    return rn_soft_signed(uvec2(0, high), rn_soft_sign_of(x));
}
double rn_soft_mix(double a, double b, double weight) {
    return rn_soft_fma(b, weight, rn_soft_multiply(a, rn_soft_subtract(1.0lf, weight)));
}

// Rounds to a whole number. The size goes down for a `direction` of -1, to the nearest for 0, and
// up for 1.
double rn_soft_whole(double x, int direction) {
    uvec2 size = rn_soft_size(x);
    int exponent = rn_soft_exponent(size);
    uvec2 unit = rn_wide_left(uvec2(1, 0), clamp(1075 - exponent, 0, 52));
    uvec2 fraction = rn_wide_difference(unit, uvec2(1, 0));
    uvec2 odd = size & unit;
    uvec2 nearest = rn_wide_sum(rn_wide_right(fraction, 1), uvec2(min(odd.x | odd.y, fraction.x & 1u), 0));
    uvec2 added = direction == 0 ? nearest : fraction & uint(-int(direction > 0));
    uvec2 whole = rn_wide_sum(size, added) & ~fraction;
    uint reaches_one = direction == 0 ? 0x3fe00000u : direction > 0 ? 0u : ~0u;
    uvec2 below_one = uvec2(0, rn_magnitude_word(size) > reaches_one ? 0x3ff00000u : 0u);
    return rn_soft_signed(exponent < 1023 ? below_one : whole, rn_soft_sign_of(x));
}
double rn_soft_trunc(double x) { return rn_soft_whole(x, -1); }
double rn_soft_roundEven(double x) { return rn_soft_whole(x, 0); }
double rn_soft_round(double x) { return rn_soft_whole(x, 0); }
double rn_soft_floor(double x) { return rn_soft_whole(x, rn_soft_sign_of(x) != 0u ? 1 : -1); }
double rn_soft_ceil(double x) { return rn_soft_whole(x, rn_soft_sign_of(x) != 0u ? -1 : 1); }
double rn_soft_fract(double x) { return rn_soft_subtract(x, rn_soft_floor(x)); }

double rn_soft_frexp(double x, out int exponent) {
    uvec2 digits = rn_significand(unpackDouble2x32(x), exponent);
    bool is_ordinary = rn_magnitude_word(unpackDouble2x32(x)) - 1u < rn_infinite_word - 1u;
    exponent = is_ordinary ? exponent - 1022 : 0;
    double fraction = rn_soft_signed(digits + uvec2(0, 1021 << 20), rn_soft_sign_of(x));
    return is_ordinary ? fraction : x;
}

double rn_soft_to_double(float x) {
    uint bits = floatBitsToUint(x), size = bits & ~rn_sign_bit;
    // A subnormal's digits, converted as an integer, come out normalized.
    bool is_tiny = size < 0x800000u;
    uint normal = is_tiny ? floatBitsToUint(float(size)) : size;
    uint bias = size >= 0x7f800000u ? 1792u : is_tiny ? 896u - 149u : 896u;
    uvec2 words = uvec2(normal << 29, size == 0u ? 0u : (normal >> 3) + (bias << 20));
    return rn_soft_signed(words, bits & rn_sign_bit);
}
double rn_soft_to_double(uint x) {
    int top = max(findMSB(x), 0);
    uint digits = x << (31 - top);
    return packDouble2x32(uvec2(digits << 21, x == 0u ? 0u : (digits >> 11) + uint((1022 + top) << 20)));
}
double rn_soft_to_double(int x) {
    double size = rn_soft_to_double(x < 0 ? -uint(x) : uint(x));
    return rn_soft_signed(unpackDouble2x32(size), uint(x) & rn_sign_bit);
}
double rn_soft_to_double(bool x) { return x ? 1.0lf : 0.0lf; }

// The first 32 digits of a normal number.
uint rn_soft_head(uvec2 size) { return rn_sign_bit | size.y << 11 | size.x >> 21; }
float rn_soft_to_float(double x) {
    uvec2 size = rn_soft_size(x);
    uint bits = rn_rounded_bits(rn_soft_head(size) >> 1 | min(size.x << 10, 1u), rn_soft_exponent(size) - 896);
    bits = rn_soft_isnan(x) ? 0x7fc00000u : bits;
    return uintBitsToFloat(bits | rn_soft_sign_of(x));
}
// A number that is too large gives the largest uint.
uint rn_soft_whole_size(double x) {
    uvec2 size = rn_soft_size(x);
    int shift = 1054 - rn_soft_exponent(size);
    uint whole = rn_soft_head(size) >> (shift & 31);
    return shift < 0 ? ~0u : shift > 31 ? 0u : whole;
}
uint rn_soft_to_uint(double x) {
    uint size = rn_soft_whole_size(x);
    return rn_soft_sign_of(x) != 0u ? 0u : size;
}
int rn_soft_to_int(double x) {
    uint size = rn_soft_whole_size(x);
    return int(rn_soft_sign_of(x) != 0u ? -min(size, rn_sign_bit) : min(size, ~rn_sign_bit));
}
bool rn_soft_to_bool(double x) { return rn_magnitude_word(unpackDouble2x32(x)) != 0u; }
