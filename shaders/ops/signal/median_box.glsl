// What both kinds of median share. They compare keys, which order as the values do, with NaN last.
#include "edges.glsl"

// The sizes of the array and of the box, x first.
uniform ivec3 extent;
const ivec3 box = ivec3($BOXX, $BOXY, $BOXZ);

#define KIND_$KIND
#if x_bits == 64
// x is the high word.
#define Key uvec2
#else
#define Key uint
#endif

const uint top_bit = 0x80000000u;

#if defined(KIND_float)
Key encode(float value) {
    uint bits = floatBitsToUint(value);
    return is_nan(value) ? ~0u : bits ^ (uint(int(bits) >> 31) | top_bit);
}
float decode(Key key) { return uintBitsToFloat(key >= top_bit ? key ^ top_bit : ~key); }
#elif defined(KIND_double)
Key encode(double value) {
    uvec2 bits = unpackDouble2x32(value).yx;
    return is_nan(value) ? Key(~0u) : bits.x >= top_bit ? ~bits : bits | Key(top_bit, 0);
}
double decode(Key key) { return packDouble2x32(key.x >= top_bit ? key.yx ^ Key(0, top_bit) : ~key.yx); }
#elif x_bits == 64
const Key flip = Key($SIGNED == 1 ? top_bit : 0u, 0);
Key encode(x_type value) { return Key(value.yx) ^ flip; }
x_type decode(Key key) { return x_type(key ^ flip).yx; }
#else
const Key flip = $SIGNED == 1 ? top_bit : 0u;
Key encode(x_type value) { return Key(value) ^ flip; }
x_type decode(Key key) { return x_type(key ^ flip); }
#endif

bool key_less(uint a, uint b) { return a < b; }
uint lesser(uint a, uint b) { return min(a, b); }
uint greater(uint a, uint b) { return max(a, b); }
uvec2 lesser(uvec2 a, uvec2 b) { return key_less(a, b) ? a : b; }
uvec2 greater(uvec2 a, uvec2 b) { return key_less(a, b) ? b : a; }

// The first cell of the box around the element at `index`. It may lie outside the array.
ivec3 corner_of(int index) {
    uint row = uint(index) / uint(extent.x);
    uint plane = row / uint(extent.y);
    return ivec3(index - int(row) * extent.x, row - plane * uint(extent.y), plane) - box / 2;
}

// Each coordinate is a result of inside().
Key key_at(int x, int y, int z) {
#if defined(EDGE_constant)
    if (min(x, min(y, z)) < 0) return encode(x_type(0));
#endif
    return encode(x_at((z * extent.y + y) * extent.x + x));
}
