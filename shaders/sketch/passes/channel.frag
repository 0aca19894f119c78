// Copies a field of floats or vec4s into an image that a Shadertoy pass samples.

#if $WORDS == 4
layout(std430) readonly buffer Cells { vec4 cells[]; };
#else
layout(std430) readonly buffer Cells { float cells[]; };
#endif
uniform ivec2 size;
// The field's row, counted as the image's are, at which this face of a cube starts.
uniform int first_row;
uniform bool upright;
uniform bool srgb;

out vec4 texel;

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy) + ivec2(0, first_row);
    int index = (upright ? size.y - 1 - at.y : at.y) * size.x + at.x;
    // What WebGL reads where nothing is bound.
    texel = vec4(0, 0, 0, 1);
    if (size.x * size.y == 0) return;
#if $WORDS == 4
    texel = cells[index];
#else
    texel.r = cells[index];
#endif
    if (!srgb) return;
    vec3 curve = pow((max(texel.rgb, 0.0) + 0.055) / 1.055, vec3(2.4));
    texel.rgb = mix(texel.rgb / 12.92, curve, greaterThan(texel.rgb, vec3(0.04045)));
}
