// The least and greatest finite value in each bin of a curve. `lanes` threads share a bin's cells, and
// each updates its own three numbers: the least, the greatest, and 1 if a cell was not finite.
#include "thread.glsl"
#include "cells.glsl"

// Each bin's first cell in the window, and then the end of the last.
layout(std430) readonly buffer Starts { uint starts[]; };
layout(std430) buffer Envelopes { real envelopes[]; };
uniform uint thread_count;
uniform uint lanes;

void main() {
    uint thread = thread_index();
    if (thread >= thread_count) return;
    uint bin = thread / lanes;
    real low = envelopes[3u * thread];
    real high = envelopes[3u * thread + 1u];
    bool has_gap = false;
    uint end = starts[bin + 1u];
    for (uint index = starts[bin] + thread % lanes; index < end; index += lanes) {
        real value;
        bool finite = read_value(index, value);
        low = finite ? min(low, value) : low;
        high = finite ? max(high, value) : high;
        has_gap = has_gap || !finite;
    }
    envelopes[3u * thread] = low;
    envelopes[3u * thread + 1u] = high;
    if (has_gap) envelopes[3u * thread + 2u] = real(1);
}
