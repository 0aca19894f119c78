// Colours the words that balls.comp left, on black.
#include "thread.glsl"
#include "canvas.glsl"

layout(std430) readonly buffer Nearest { uint nearest[]; };

void main() {
    uint pixel = thread_index();
    if (pixel >= pixel_count) return;
    uint level = bitfieldExtract(nearest[pixel], 8, 8);
    vec3 colour = level == 255u ? vec3(1, 0, 1) : colour_at(float(level) / 254.0);
    pixels[pixels_skew + pixel] = opaque(colour * unpackUnorm4x8(nearest[pixel]).x);
}
