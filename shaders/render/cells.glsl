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
#define real3 vec3
#else
#define real double
#define real3 dvec3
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

// Gives one component of a cell, or 0 past its last. Returns false for NaN and infinity.
bool read_component(uint index, int component, out real value) {
#if defined(IS_float64)
    uvec2 bits = uvec2(word_of(index, 2 * component), word_of(index, 2 * component + 1));
    value = packDouble2x32(bits);
    return (bits.y & 0x7ff00000u) != 0x7ff00000u;
#elif defined(IS_float32)
    uint bits = word_of(index, component);
    value = uintBitsToFloat(bits);
    return finite_floats(uvec4(bits));
#elif defined(IS_int32)
    value = double(int(word_of(index, component)));
    return true;
#else
    value = double(word_of(index, component));
    return true;
#endif
}

// Gives the cell's value, or a vector's length or COMPONENT. Returns false for NaN and infinity.
// A length divides by the largest component, so that the squares neither overflow nor underflow.
bool read_value(uint index, out real value) {
#if $COMPONENT >= 0
    return read_component(index, $COMPONENT, value);
#elif defined(IS_float32)
    uvec4 bits = uvec4(word_of(index, 0), word_of(index, 1), word_of(index, 2), word_of(index, 3));
    vec4 sizes = abs(uintBitsToFloat(bits));
    float largest = max(max(sizes.x, sizes.y), max(sizes.z, sizes.w));
    value = largest > 1e-37 ? min(largest * length(sizes / largest), 3.4e38) : 0.0;
    return finite_floats(bits);
#else
    bool is_finite = read_component(index, 0, value);
    value = abs(value);
    for (int component = 1; component < $COMPONENTS; ++component) {
        double part;
        is_finite = read_component(index, component, part) && is_finite;
        double largest = max(value, abs(part));
        double ratio = largest > 0.0lf ? rn_quotient(min(value, abs(part)), largest) : 0.0lf;
        value = min(largest * rn_root(1.0lf + ratio * ratio), 1.7e308lf);
    }
    return is_finite;
#endif
}
