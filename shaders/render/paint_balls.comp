// Colors the words that balls.comp left, on black.
#include "thread.glsl"
#include "canvas.glsl"

layout(std430) readonly buffer Nearest { uint nearest[]; };

void main() {
    uint pixel = thread_index();
    if (pixel >= pixel_count) return;
    uint level = bitfieldExtract(nearest[pixel], 8, 8);
    vec3 color = level == 255u ? vec3(1, 0, 1) : color_at(float(level) / 254.0);
    pixels[pixels_offset + pixel] = opaque(color * unpackUnorm4x8(nearest[pixel]).x);
}
