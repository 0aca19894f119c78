// NumPy's order of the elements of every dtype: -0 equals 0, and NaNs come last. Complex numbers
// go by their real parts and then their imaginary ones.

// Words that order as the element does, the most significant first. Unused ones are 0.
uvec4 sort_key(float x) { return uvec4(key_of(x), 0, 0); }
uvec4 sort_key(double x) { return uvec4(key_of(x), 0, 0); }
uvec4 sort_key(int x) { return uvec4(key_of(x), 0, 0); }
uvec4 sort_key(uint x) { return uvec4(key_of(x), 0, 0); }
uvec4 sort_key(ivec2 x) { return uvec4(key_of(x), 0, 0); }
uvec4 sort_key(uvec2 x) { return uvec4(key_of(x), 0, 0); }
// A number whose only NaN is its imaginary part goes just before those whose real part is one.
uvec4 sort_key(vec2 z) {
    uvec2 parts = uvec2(key_of(z.x).x, key_of(z.y).x);
    return uvec4(is_nan(z.y) && !is_nan(z.x) ? uvec2(~1u, parts.x) : parts, 0, 0);
}
uvec4 sort_key(dvec2 z) {
    uvec4 parts = uvec4(key_of(z.x), key_of(z.y));
    return is_nan(z.y) && !is_nan(z.x) ? uvec4(~0u, ~1u, parts.xy) : parts;
}

bool key_less(uvec4 a, uvec4 b) {
    return a.xy == b.xy ? key_less(a.zw, b.zw) : key_less(a.xy, b.xy);
}

// numbers.glsl has this for reals and 32-bit integers.
bool is_below(ivec2 a, ivec2 b) { return key_less(key_of(a), key_of(b)); }
bool is_below(uvec2 a, uvec2 b) { return key_less(key_of(a), key_of(b)); }
bool is_below(vec2 a, vec2 b) { return key_less(sort_key(a), sort_key(b)); }
bool is_below(dvec2 a, dvec2 b) { return key_less(sort_key(a), sort_key(b)); }

// The highest or the lowest value of each type.
float limit_of_float(bool high) { return uintBitsToFloat(high ? 0x7f800000u : 0xff800000u); }
double limit_of_double(bool high) { return high ? rn_infinity() : -rn_infinity(); }
uint limit_of_uint(bool high) { return high ? ~0u : 0u; }
int limit_of_int(bool high) { return int(limit_of_uint(high) ^ 0x80000000u); }
uvec2 limit_of_uvec2(bool high) { return uvec2(limit_of_uint(high)); }
ivec2 limit_of_ivec2(bool high) { return ivec2(limit_of_uint(high), limit_of_int(high)); }
vec2 limit_of_vec2(bool high) { return vec2(limit_of_float(high)); }
dvec2 limit_of_dvec2(bool high) { return dvec2(limit_of_double(high)); }
