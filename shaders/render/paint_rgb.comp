// As paint_levels.comp, with a level for each of red, green and blue.
#include "thread.glsl"
#include "canvas.glsl"
#include "grid_frame.glsl"
#include "mean_level.glsl"

layout(std430) readonly buffer Reds { uint reds[]; };
layout(std430) readonly buffer Greens { uint greens[]; };
layout(std430) readonly buffer Blues { uint blues[]; };

void main() {
    uint pixel = thread_index();
    if (pixel >= pixel_count) return;
    uint at = pixel % level_count;
    uvec3 levels = uvec3(reds[at], greens[at], blues[at]);
    paint_pixel(pixel, all(notEqual(levels, uvec3(not_finite_level))), vec3(levels) / full_level);
}
