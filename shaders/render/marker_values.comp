// Turns some components of each particle's cell into floats: a number or a vector's length, or for a
// heading three that have its direction. NaN stands for anything that is not finite.
#include "thread.glsl"
#include "cells.glsl"

layout(std430) writeonly buffer Values { uint values[]; };
uniform uint values_offset;
uniform int first_component;
uniform int component_count;
uniform bool is_heading;

void main() {
    uint index = thread_index();
    if (index >= window_count) return;
    vec4 parts = vec4(0);
    bool finite = true;
    for (int part = 0; part < 4; ++part) {
        real value = real(0);
        if (part < component_count) finite = read_component(index, first_component + part, value) && finite;
        parts[part] = clamp(float(value), -3e38, 3e38);
    }
    // Dividing by the largest part keeps the squares in range.
    vec4 sizes = abs(parts);
    float largest = max(max(max(sizes.x, sizes.y), max(sizes.z, sizes.w)), 1e-37);
    if (!is_heading) {
        float number = component_count == 1 ? parts.x : largest * length(parts / largest);
        values[values_offset + index] = finite ? floatBitsToUint(number) : 0x7fc00000u;
        return;
    }
    vec3 heading = component_count == 1 ? vec3(cos(parts.x), sin(parts.x), 0) : parts.xyz / largest;
    for (uint axis = 0u; axis < 3u; ++axis)
        values[values_offset + 3u * index + axis] = finite ? floatBitsToUint(heading[axis]) : 0u;
}
