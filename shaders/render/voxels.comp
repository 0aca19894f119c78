// Stores levels as bytes, so that interpolating takes two loads and not eight: a voxel's word holds
// its own level and those of its next neighbors in x, y, and both. 255 marks NaN and infinity.
#include "thread.glsl"
#include "cells.glsl"
#include "level.glsl"

layout(std430) buffer Voxels { uint voxels[]; };
uniform uvec3 counts;
// The voxel of this rank's first cell.
uniform uint first_voxel;

void main() {
    uint thread = thread_index();
    if (thread >= window_count) return;
    real value;
    bool finite = read_value(thread, value);
    uint level = finite ? uint(254.0 * level_of(value) + 0.5) : 255u;
    if (level == 0u) return;
    uint index = first_voxel + window_first + thread;
    uvec3 at = unflatten(index, counts);
    atomicOr(voxels[index], level);
    if (at.x > 0u) atomicOr(voxels[index - 1u], level << 8);
    if (at.y > 0u) atomicOr(voxels[index - counts.x], level << 16);
    if (at.x > 0u && at.y > 0u) atomicOr(voxels[index - counts.x - 1u], level << 24);
}
