// Calls cover() for each pixel of a band that lies within a radius of this thread's particle.
#include "thread.glsl"
#include "cells.glsl"

uniform ivec2 size;
uniform int first_row;
uniform int rows;
uniform real3 center;
uniform vec3 right;
uniform vec3 down;
uniform float pixels_per_unit;
uniform float radius;

// `apart` is the pixel's offset from the particle, in pixels.
void cover(int pixel, vec2 apart, vec3 from_center);

void main() {
    uint index = thread_index();
    if (index >= window_count) return;
    real x, y, z;
    if (!read_component(index, 0, x) || !read_component(index, 1, y) || !read_component(index, 2, z))
        return;
    vec3 from_center = vec3(real3(x, y, z) - center);
    if ($COMPONENTS == 2) from_center.z = 0.0;
    vec2 offset = vec2(dot(from_center, right), dot(from_center, down)) * pixels_per_unit;
    if (!all(lessThan(abs(offset), 0.5 * vec2(size) + radius))) return;

    // The particle's position in pixels; pixel centers lie at integers.
    vec2 place = offset + 0.5 * vec2(size - 1);
    ivec2 low = max(ivec2(ceil(place - radius)), ivec2(0, first_row));
    ivec2 high = min(ivec2(floor(place + radius)), ivec2(size.x, first_row + rows) - 1);
    for (int y = low.y; y <= high.y; ++y) {
        for (int x = low.x; x <= high.x; ++x) {
            cover((y - first_row) * size.x + x, vec2(x, y) - place, from_center);
        }
    }
}
