// Copies four words per thread, a group's width apart so that neighbors touch adjacent memory.
#include "linear.glsl"

layout(local_size_x = 256) in;

layout(std430) restrict readonly buffer From { uint from[]; };
layout(std430) restrict writeonly buffer To { uint to[]; };
uniform uint from_offset;
uniform uint to_offset;
uniform uint word_count;

void main() {
    uint first = rn_group_index() * 1024u + gl_LocalInvocationID.x;
    uint loaded[4];
    for (uint i = 0u; i < 4u; ++i) {
        loaded[i] = from[from_offset + min(first + i * 256u, word_count - 1u)];
    }
    for (uint i = 0u; i < 4u; ++i) {
        if (first + i * 256u < word_count) to[to_offset + first + i * 256u] = loaded[i];
    }
}
