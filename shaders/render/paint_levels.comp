// Colors a field's averaged levels.
#include "thread.glsl"
#include "canvas.glsl"
#include "grid_frame.glsl"

layout(std430) readonly buffer Levels { float levels[]; };

void main() {
    uint pixel = thread_index();
    if (pixel >= pixel_count) return;
    float level = levels[pixel % level_count];
    paint_pixel(pixel, level >= 0.0, color_at(level));
}
