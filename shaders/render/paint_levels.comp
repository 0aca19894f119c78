// Colours a field's averaged levels. A single row of levels repeats down the band.
#include "thread.glsl"
#include "canvas.glsl"

layout(std430) readonly buffer Levels { float levels[]; };
uniform uint level_count;
uniform uint width;
uniform ivec2 grid_begin;
uniform ivec2 grid_end;
uniform uint margin_colour;
uniform uint not_finite_colour;

void main() {
    uint pixel = thread_index();
    if (pixel >= pixel_count) return;
    ivec2 at = ivec2(pixel % width, pixel / width);
    bool in_grid = all(greaterThanEqual(at, grid_begin)) && all(lessThan(at, grid_end));
    float level = levels[pixel % level_count];
    pixels[pixels_skew + pixel] =
        !in_grid ? margin_colour : level < 0.0 ? not_finite_colour : opaque(colour_at(level));
}
