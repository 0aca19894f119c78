// Stores each voxel's gradient by central differences: 8 bits for each part of its direction, and 8
// for its steepness, which is 1 where the level would cross the color map in a quarter of the grid.
#include "thread.glsl"

layout(std430) readonly buffer Voxels { uint voxels[]; };
layout(std430) writeonly buffer Normals { uint normals[]; };
uniform ivec3 counts;
// The cells from one voxel to the next.
uniform vec3 strides;

float level_or(ivec3 at, float stand_in) {
    uint word = voxels[(at.z * counts.y + at.y) * counts.x + at.x];
    return word == ~0u ? stand_in : uintBitsToFloat(word);
}

void main() {
    uint index = thread_index();
    if (index >= uint(counts.x * counts.y * counts.z)) return;
    ivec3 at = ivec3(unflatten(index, uvec3(counts)));
    ivec3 low = max(at - 1, 0);
    ivec3 high = min(at + 1, counts - 1);
    float own = level_or(at, 0.0);
    vec3 rise = vec3(level_or(ivec3(high.x, at.yz), own) - level_or(ivec3(low.x, at.yz), own),
                     level_or(ivec3(at.x, high.y, at.z), own) - level_or(ivec3(at.x, low.y, at.z), own),
                     level_or(ivec3(at.xy, high.z), own) - level_or(ivec3(at.xy, low.z), own));
    vec3 gradient = rise / (vec3(max(high - low, 1)) * strides);
    vec3 sides = vec3(counts) * strides;
    float slope = length(gradient);
    normals[index] = packSnorm4x8(
        vec4(gradient / max(slope, 1e-18), 0.25 * slope * max(sides.x, max(sides.y, sides.z))));
}
