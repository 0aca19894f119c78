// A band of the picture, and the color map to paint it with.
#include "colormap.glsl"

layout(std430) writeonly buffer Pixels { uint pixels[]; };
uniform uint pixels_offset;
uniform uint pixel_count;

uint opaque(vec3 color) {
    return packUnorm4x8(vec4(color, 1.0));
}
