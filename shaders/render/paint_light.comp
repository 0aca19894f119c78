// Colors the sprites' light on a logarithmic scale, which shows lone particles and dense cores.
#include "thread.glsl"
#include "canvas.glsl"
#include "light.glsl"

layout(std430) readonly buffer Light { uint light[]; };
// How many overlapping sprites reach the top of the color map.
uniform float full_light;

const float gain = 6.0;

void main() {
    uint pixel = thread_index();
    if (pixel >= pixel_count) return;
    float sprites = float(light[pixel]) / sprite_light;
    float level = log(1.0 + gain * sprites) / log(1.0 + gain * full_light);
    // Faint light fades to black, whatever color the map starts with.
    pixels[pixels_offset + pixel] = opaque(color_at(level) * clamp(5.0 * level, 0.0, 1.0));
}
