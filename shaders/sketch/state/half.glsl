// IEEE half floats, in the low 16 bits of a uint.

// Rounds to nearest, ties to even, and overflows to infinity. packHalf2x16 may truncate instead,
// which would drain a simulation a little in every step.
#if $PACKSTONEAREST
uint rn_to_halves(float low, float high) { return packHalf2x16(vec2(low, high)); }
uint rn_to_half(float value) { return rn_to_halves(value, 0.0); }
#else
uint rn_to_half(float value) {
    uint bits = floatBitsToUint(value);
    uint size = bits & 0x7fffffffu;
    uint exponent = clamp(size & 0x7f800000u, 113u << 23, 143u << 23);
    // The sum's last place is that of a half of this size, so the adder does the rounding.
    uint shifter = exponent + (13u << 23);
    precise float sum = uintBitsToFloat(size) + uintBitsToFloat(shifter);
    uint rounded = floatBitsToUint(sum) - shifter + ((exponent - (113u << 23)) >> 13);
    return (size > 0x7f800000u ? 0x7e00u : min(rounded, 0x7c00u)) | (bits >> 16 & 0x8000u);
}

uint rn_to_halves(float low, float high) { return rn_to_half(low) | rn_to_half(high) << 16; }
#endif

float rn_from_half(uint bits) { return unpackHalf2x16(bits).x; }
