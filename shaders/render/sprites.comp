// A thread adds one particle's glow to a band of the picture: a sharp core in a soft halo.
#include "thread.glsl"
#include "cells.glsl"
#include "light.glsl"

layout(std430) coherent buffer Light { uint light[]; };
uniform ivec2 size;
uniform int first_row;
uniform int rows;
uniform vec3 centre;
uniform vec3 right;
uniform vec3 down;
uniform float pixels_per_unit;
uniform float radius;

float glow(float distance_squared) {
    float core = max(radius / 8.0, 0.7);
    float fade = max(0.0, 1.0 - distance_squared / (radius * radius));
    return fade * fade / (1.0 + distance_squared / (core * core));
}

void main() {
    uint index = thread_index();
    if (index >= window_count) return;
    uvec3 bits = uvec3(word_of(index, 0), word_of(index, 1), word_of(index, 2));
    if (!finite_floats(bits.xyzz)) return;
    vec3 from_centre = uintBitsToFloat(bits) - centre;
    if (cell_words == 2) from_centre.z = 0.0;
    vec2 offset = vec2(dot(from_centre, right), dot(from_centre, down)) * pixels_per_unit;
    if (!all(lessThan(abs(offset), 0.5 * vec2(size) + radius))) return;

    // In pixel indices, whose whole numbers are the pixels' centres.
    vec2 place = offset + 0.5 * vec2(size - 1);
    ivec2 low = max(ivec2(ceil(place - radius)), ivec2(0, first_row));
    ivec2 high = min(ivec2(floor(place + radius)), ivec2(size.x, first_row + rows) - 1);
    for (int y = low.y; y <= high.y; ++y) {
        for (int x = low.x; x <= high.x; ++x) {
            vec2 apart = vec2(x, y) - place;
            uint amount = uint(sprite_light * glow(dot(apart, apart)) + 0.5);
            int pixel = (y - first_row) * size.x + x;
            if (amount > 0u && light[pixel] < blinding_light) atomicAdd(light[pixel], amount);
        }
    }
}
