// Each ball's place in the color map, from 0 to 254; 255 marks NaN and infinity.
#include "thread.glsl"
#include "cells.glsl"
#include "level.glsl"

layout(std430) writeonly buffer Levels { uint levels[]; };

void main() {
    uint index = thread_index();
    if (index >= window_count) return;
    real value;
    levels[index] = read_value(index, value) ? uint(254.0 * level_of(value) + 0.5) : 255u;
}
