// Copies the x and y of every stride-th particle that lies in the window.
#include "thread.glsl"
#include "cells.glsl"

layout(std430) writeonly buffer Samples { vec2 samples[]; };
uniform uint sample_count;
uniform uint stride;

void main() {
    uint thread = thread_index();
    uint index = thread * stride - window_first;
    if (thread >= sample_count || index >= window_count) return;
    samples[thread] = uintBitsToFloat(uvec2(word_of(index, 0), word_of(index, 1)));
}
