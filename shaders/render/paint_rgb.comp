// As paint_levels.comp, with a level for each of red, green and blue.
#include "thread.glsl"
#include "canvas.glsl"
#include "grid_frame.glsl"

layout(std430) readonly buffer Reds { float reds[]; };
layout(std430) readonly buffer Greens { float greens[]; };
layout(std430) readonly buffer Blues { float blues[]; };

void main() {
    uint pixel = thread_index();
    if (pixel >= pixel_count) return;
    uint at = pixel % level_count;
    vec3 color = vec3(reds[at], greens[at], blues[at]);
    paint_pixel(pixel, all(greaterThanEqual(color, vec3(0))), color);
}
