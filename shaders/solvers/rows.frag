// Copies a matrix into the texture that rows.glsl reads.
layout(std430) readonly buffer Values { float values[]; };
uniform int row_length;

layout(location = 0) out vec4 texel;

void main() {
    ivec2 place = ivec2(gl_FragCoord.xy) - ivec2(1, 0);
    texel = vec4(uint(place.x) < uint(row_length) ? values[place.y * row_length + place.x] : 0.0);
}
