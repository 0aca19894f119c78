// Takes doubles apart into integers, and rounds integers to doubles and floats.

// A wide integer has 64 bits, in two's complement, with the low word first.
uvec2 rn_wide(int value) { return uvec2(value, value >> 31); }
uvec2 rn_wide_sum(uvec2 a, uvec2 b) { return a + b + uvec2(0, a.x + b.x < a.x); }
uvec2 rn_wide_difference(uvec2 a, uvec2 b) { return a - b - uvec2(0, a.x < b.x); }
uvec2 rn_wide_product(uvec2 a, uvec2 b) {
    uint high, low;
    umulExtended(a.x, b.x, high, low);
    return uvec2(low, high + a.x * b.y + a.y * b.x);
}
uvec2 rn_wide_left(uvec2 a, int bits) {
    uvec2 moved = a << (bits & 31);
    return bits >= 32 ? uvec2(0, moved.x) : moved | uvec2(0, a.x >> 1 >> (~bits & 31));
}
uvec2 rn_wide_right(uvec2 a, int bits) {
    uvec2 moved = a >> (bits & 31);
    return bits >= 32 ? uvec2(moved.y, 0) : moved | uvec2(a.y << 1 << (~bits & 31), 0);
}
// The lowest bit of the result also tells whether any bit was lost, which rounding needs to know.
uvec2 rn_wide_sticky_right(uvec2 a, int bits) {
    uvec2 below = ~uvec2(~0u << (bits & 31)) & a;
    uint lost = bits >= 32 ? a.x | below.y : below.x;
    return rn_wide_right(a, bits) | uvec2(min(lost, 1u), 0);
}
bool rn_wide_is_negative(uvec2 a) { return int(a.y) < 0; }
int rn_wide_top_bit(uvec2 a) { return a.y != 0u ? findMSB(a.y) + 32 : findMSB(a.x); }

// The high words of an infinity and of a NaN.
const uint rn_infinite_word = 0x7ff00000u;
const uint rn_nan_word = 0x7ff80000u;

// A word that is 0 for a zero, rn_infinite_word for an infinity, and above that for a NaN.
uint rn_magnitude_word(uvec2 words) { return (words.y & 0x7fffffffu) | min(words.x, 1u); }

// A wide integer that orders as the number does, the same for both zeros.
ivec2 rn_double_rank(double x) {
    uvec2 words = unpackDouble2x32(x), negated = rn_wide_difference(uvec2(0, 0x80000000u), words);
    return ivec2(rn_wide_is_negative(words) ? negated : words);
}
bool rn_ranks_below(double a, double b) {
    ivec2 x = rn_double_rank(a), y = rn_double_rank(b);
    return x.y < y.y + int(uint(x.x) < uint(y.x));
}

// The 53 digits of a finite, nonzero double. A subnormal's biased exponent comes out below 1.
uvec2 rn_significand(uvec2 words, out int exponent) {
    exponent = int(words.y >> 20) & 0x7ff;
    uvec2 digits = uvec2(words.x, (words.y & 0xfffffu) | uint(min(exponent, 1)) << 20);
    int shift = (52 - rn_wide_top_bit(digits)) & 63;
    exponent = max(exponent, 1) - shift;
    return rn_wide_left(digits, shift);
}

// The words of the nearest double, with ties to even. A normal number's leading digit is bit 62 of
// `digits`. A subnormal's is lower, and its exponent is 1.
uvec2 rn_rounded_words(uvec2 digits, int exponent) {
    digits = rn_wide_sum(digits, uvec2(0x1ffu + (digits.x >> 10 & 1u), 0));
    // The leading digit adds 1 to the exponent.
    uvec2 words = rn_wide_right(digits, 10) + uvec2(0, (min(exponent, 0x7ff) - 1) << 20);
    return words.y >= rn_infinite_word ? uvec2(0, rn_infinite_word) : words;
}

// The same from digits that always lead at bit 62. With an exponent below 1 they become a subnormal.
uvec2 rn_rounded_or_subnormal_words(uvec2 digits, int exponent) {
    return rn_rounded_words(rn_wide_sticky_right(digits, clamp(1 - exponent, 0, 63)), max(exponent, 1));
}

// The bits of the nearest float, from digits that always lead at bit 30.
uint rn_rounded_bits(uint digits, int exponent) {
    int shift = clamp(1 - exponent, 0, 31);
    digits = digits >> shift | min(digits & ~(~0u << shift), 1u);
    uint bits = ((digits + 0x3fu + (digits >> 7 & 1u)) >> 7) + uint((clamp(exponent, 1, 255) - 1) << 23);
    return min(bits, 0x7f800000u);
}
