// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011). The rounds are unrolled, because a loop
// would count against llvmpipe's loop cap.
uvec4 rn_philox(uvec4 counter, uvec2 key) {
    uvec2 high;
    uvec2 low;
#each ROUND < 10
    umulExtended(uvec2(0xD2511F53u, 0xCD9E8D57u), counter.xz, high, low);
    counter = uvec4(high.y ^ counter.y ^ key.x, low.y, high.x ^ counter.w ^ key.y, low.x);
    key += uvec2(0x9E3779B9u, 0xBB67AE85u);
#end
    return counter;
}

// The float just below the fraction whose binary digits are `high` and then `low`. Unlike a
// multiple of 2^-24, it is as precise when it is small as when it is large.
float rn_fraction(uint high, uint low) {
    int shift = 31 - findMSB(high | 1u);
    uint digits = high << shift | low >> 1 >> (31 - shift);
    return float(digits >> 8) * intBitsToFloat((127 - 24 - shift) << 23);
}

// 56 random bits for the draw that has word `index` of a block: that word, and then the last bytes
// of the other three, which hardly affect their own draws.
uvec2 rn_draw_bits(uvec4 words, int index) {
    if ((index & 1) != 0) words = words.yxwz;
    if ((index & 2) != 0) words = words.zwxy;
    return uvec2(words.x, words.y << 24 | (words.z & 255u) << 16 | (words.w & 255u) << 8);
}

float rn_uniform_from(uvec2 bits) { return rn_fraction(bits.x, bits.y); }

// One minus the draw, in (0, 1], for the Box-Muller radius. The draw's low bits matter only when
// the result is small, and there they extend the normal's tails past 5.8.
float rn_complement_from(uvec2 bits) {
    return bits.x < 0xffff0000u ? float((~bits.x >> 8) + 1u) * (1.0 / 16777216.0)
                                : rn_fraction(~bits.x, ~bits.y);
}

// The Box-Muller angle, as a fraction of a turn.
float rn_turn_from(uint word) { return float(word >> 8) * (1.0 / 16777216.0); }
