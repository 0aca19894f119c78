// Packs a factor for matmul.frag: a texel takes four adjacent lines (rows of a, or columns of b)
// at one k. Texels are ordered by batch, quad of lines, then k.
#include "../kernel/box.glsl"
#include "../kernel/quads.glsl"

layout(std430) readonly buffer Factor { real factor[]; };
uniform uint factor_offset;
// Sizes and strides are ordered by batch, line and k.
uniform ivec3 size;
uniform ivec3 stride;
uniform int width;

layout(location = 0) out uvec4 layers[QUAD_LAYERS];

void main() {
    int texel = int(gl_FragCoord.y) * width + int(gl_FragCoord.x);
    ivec3 place = place_of(texel, ivec3(size.x, (size.y + 3) / 4, size.z));
    // The padding repeats the last batch and line.
    ivec4 at = int(factor_offset) + min(place.x, size.x - 1) * stride.x +
               min(4 * place.y + ivec4(0, 1, 2, 3), size.y - 1) * stride.y + place.z * stride.z;
    real4 quad = real4(factor[at.x], factor[at.y], factor[at.z], factor[at.w]);
    WRITE_QUAD(layers, 0, quad);
}
