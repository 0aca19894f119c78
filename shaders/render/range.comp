// Each thread updates its own min and max of the finite values, from its share of the window.
#include "thread.glsl"
#include "cells.glsl"

layout(std430) buffer Lows { real lows[]; };
layout(std430) buffer Highs { real highs[]; };
uniform uint thread_count;
uniform bool positive_only;

void main() {
    uint thread = thread_index();
    if (thread >= thread_count) return;
    real low = lows[thread];
    real high = highs[thread];
    for (uint index = thread; index < window_count; index += thread_count) {
        real value;
        if (read_value(index, value) && (!positive_only || value > real(0))) {
            low = min(low, value);
            high = max(high, value);
        }
    }
    lows[thread] = low;
    highs[thread] = high;
}
