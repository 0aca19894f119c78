// Stores each voxel's level as a float, since shading would show the steps between bytes. Levels go
// on beyond the color map, where an isosurface may lie. A word of ones marks NaN and infinity.
#include "thread.glsl"
#include "cells.glsl"
#include "level.glsl"

layout(std430) writeonly buffer Voxels { uint voxels[]; };
// The voxel of this rank's first cell.
uniform uint first_voxel;

void main() {
    uint thread = thread_index();
    if (thread >= window_count) return;
    real value;
    bool finite = read_value(thread, value);
    voxels[first_voxel + window_first + thread] = finite ? floatBitsToUint(level_of(value, 1e6)) : ~0u;
}
