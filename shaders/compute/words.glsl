// Values are stored as raw 32-bit words, so every type keeps its bits.

float rn_to_float(uvec4 words) { return uintBitsToFloat(words.x); }
int rn_to_int(uvec4 words) { return int(words.x); }
uint rn_to_uint(uvec4 words) { return words.x; }
double rn_to_double(uvec4 words) { return packDouble2x32(words.xy); }
vec2 rn_to_vec2(uvec4 words) { return uintBitsToFloat(words.xy); }
ivec2 rn_to_ivec2(uvec4 words) { return ivec2(words.xy); }
uvec2 rn_to_uvec2(uvec4 words) { return words.xy; }
dvec2 rn_to_dvec2(uvec4 words) { return dvec2(packDouble2x32(words.xy), packDouble2x32(words.zw)); }
vec3 rn_to_vec3(uvec4 words) { return uintBitsToFloat(words.xyz); }
ivec3 rn_to_ivec3(uvec4 words) { return ivec3(words.xyz); }
uvec3 rn_to_uvec3(uvec4 words) { return words.xyz; }
vec4 rn_to_vec4(uvec4 words) { return uintBitsToFloat(words); }
ivec4 rn_to_ivec4(uvec4 words) { return ivec4(words); }
uvec4 rn_to_uvec4(uvec4 words) { return words; }

uvec4 rn_words(float value) { return uvec4(floatBitsToUint(value), 0, 0, 0); }
uvec4 rn_words(int value) { return uvec4(value, 0, 0, 0); }
uvec4 rn_words(uint value) { return uvec4(value, 0, 0, 0); }
uvec4 rn_words(double value) { return uvec4(unpackDouble2x32(value), 0, 0); }
uvec4 rn_words(vec2 value) { return uvec4(floatBitsToUint(value), 0, 0); }
uvec4 rn_words(ivec2 value) { return uvec4(value, 0, 0); }
uvec4 rn_words(uvec2 value) { return uvec4(value, 0, 0); }
uvec4 rn_words(dvec2 value) { return uvec4(unpackDouble2x32(value.x), unpackDouble2x32(value.y)); }
uvec4 rn_words(vec3 value) { return uvec4(floatBitsToUint(value), 0); }
uvec4 rn_words(ivec3 value) { return uvec4(value, 0); }
uvec4 rn_words(uvec3 value) { return uvec4(value, 0); }
uvec4 rn_words(vec4 value) { return floatBitsToUint(value); }
uvec4 rn_words(ivec4 value) { return uvec4(value); }
uvec4 rn_words(uvec4 value) { return value; }

// These test the bits, because a driver may make isnan and isinf always false.
bool rn_is_finite(vec4 value) {
    return all(notEqual(floatBitsToUint(value) & 0x7f800000u, uvec4(0x7f800000u)));
}
bool rn_is_finite(vec3 value) { return rn_is_finite(value.xyzz); }
bool rn_is_finite(vec2 value) { return rn_is_finite(value.xyyy); }
bool rn_is_finite(float value) { return rn_is_finite(vec4(value)); }
bool rn_is_finite(double value) { return (unpackDouble2x32(value).y & 0x7ff00000u) != 0x7ff00000u; }
bool rn_is_finite(dvec2 value) { return rn_is_finite(value.x) && rn_is_finite(value.y); }
bool rn_is_finite(dvec3 value) { return rn_is_finite(value.xy) && rn_is_finite(value.z); }
bool rn_is_finite(dvec4 value) { return rn_is_finite(value.xy) && rn_is_finite(value.zw); }
bool rn_is_nan(float value) { return (floatBitsToUint(value) & 0x7fffffffu) > 0x7f800000u; }
bool rn_is_nan(double value) {
    uvec2 words = unpackDouble2x32(value);
    return ((words.y & 0x7fffffffu) | min(words.x, 1u)) > 0x7ff00000u;
}
