// Colors a field's averaged levels.
#include "thread.glsl"
#include "canvas.glsl"
#include "grid_frame.glsl"
#include "mean_level.glsl"

layout(std430) readonly buffer Levels { uint levels[]; };

void main() {
    uint pixel = thread_index();
    if (pixel >= pixel_count) return;
    uint level = levels[pixel % level_count];
    paint_pixel(pixel, level != not_finite_level, color_at(float(level) / full_level));
}
