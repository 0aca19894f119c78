// One window of a field's cells, in a buffer or packed. Indices count from the window's start.
#include "../compute/doubles.glsl"

#define IS_$DTYPE

uniform uint window_first;
uniform uint window_count;

#if $PACKED
#include "../compute/packed.glsl"
uniform usampler2DArray texels;
uniform int texels_first;
#else
layout(std430) readonly buffer Words { uint words[]; };
uniform uint words_offset;
#endif

#ifdef IS_float32
#define real float
#else
#define real double
#endif

#ifdef IS_float64
const int cell_words = 2 * $COMPONENTS;
#else
const int cell_words = $COMPONENTS;
#endif

uint word_of(uint index, int word) {
    if (word >= cell_words) return 0u;
#if $PACKED
    return rn_fetch_word(texels, rn_row_shift(texels), texels_first + int(index), word);
#else
    return words[words_offset + index * uint(cell_words) + uint(word)];
#endif
}

// Tests the bits, because a driver may make isnan and isinf always false.
bool finite_floats(uvec4 bits) {
    return all(notEqual(bits & 0x7f800000u, uvec4(0x7f800000u)));
}
bool finite_doubles(uvec2 high_words) {
    return all(notEqual(high_words & 0x7ff00000u, uvec2(0x7ff00000u)));
}

// Gives the cell's value, or a vector's length or COMPONENT. Returns false for NaN and infinity.
bool read_value(uint index, out real value) {
    uvec4 bits = uvec4(word_of(index, 0), word_of(index, 1), word_of(index, 2), word_of(index, 3));
#if defined(IS_int32)
    value = double(int(bits.x));
    return true;
#elif defined(IS_uint32)
    value = double(bits.x);
    return true;
#elif defined(IS_float64) && $COMPONENT >= 0
    uvec2 part = $COMPONENT == 0 ? bits.xy : bits.zw;
    value = packDouble2x32(part);
    return finite_doubles(part.yy);
#elif defined(IS_float64)
    dvec2 sizes = abs(dvec2(packDouble2x32(bits.xy), packDouble2x32(bits.zw)));
    double largest = max(sizes.x, sizes.y);
    double ratio = largest > 0.0lf ? rn_quotient(min(sizes.x, sizes.y), largest) : 0.0lf;
    value = min(largest * rn_root(1.0lf + ratio * ratio), 1.7e308lf);
    return finite_doubles(bits.yw);
#elif $COMPONENT >= 0
    value = uintBitsToFloat(bits[$COMPONENT]);
    return finite_floats(uvec4(bits[$COMPONENT]));
#else
    // Divide by the largest component, so that the squares neither overflow nor underflow.
    vec4 sizes = abs(uintBitsToFloat(bits));
    float largest = max(max(sizes.x, sizes.y), max(sizes.z, sizes.w));
    value = largest > 1e-37 ? min(largest * length(sizes / largest), 3.4e38) : 0.0;
    return finite_floats(bits);
#endif
}
