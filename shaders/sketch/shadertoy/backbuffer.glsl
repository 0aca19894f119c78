// Copies a frame as glslsandbox keeps it: in bytes, so clamped, rounded, and with NaN as 0.
void mainImage(out vec4 color, in vec2 pixel) {
    vec4 drawn = texelFetch(iChannel0, ivec2(pixel), 0);
    bvec4 is_nan = greaterThan(floatBitsToUint(drawn) & 0x7fffffffu, uvec4(0x7f800000u));
    color = unpackUnorm4x8(packUnorm4x8(mix(drawn, vec4(0), is_nan)));
}
