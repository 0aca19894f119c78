// Copies rows between a field, a seam and a message, an element a thread. A message may have only
// some items of a field of arrays. Each item of a line along x is one run of elements.
#include "../../compute/linear.glsl"

layout(local_size_x = 256) in;

layout(std430) restrict readonly buffer From { $ELEMENT from[]; };
layout(std430) restrict buffer To { $ELEMENT to[]; };
uniform uint from_offset;
uniform uint to_offset;
// The elements to copy, or else the halves.
uniform int count;
uniform int run;
uniform int items;
// A bit for each item that the message has.
uniform uvec2 picked;
// The destination is a message.
uniform bool packs;
// For halves: 1 where the source, or the destination, starts in the middle of a word.
uniform ivec2 skews;

#if $HALVES
void main() {
    int word = int(rn_group_index() * 256u + gl_LocalInvocationID.x);
    uint value = 0u;
    uint mask = 0u;
    for (int side = 0; side < 2; ++side) {
        int index = 2 * word + side - skews.y;
        if (index < 0 || index >= count) continue;
        index += skews.x;
        value |= (from[from_offset + uint(index >> 1)] >> 16 * (index & 1) & 0xffffu) << 16 * side;
        mask |= 0xffffu << 16 * side;
    }
    if (mask == 0u) return;
    // In a seam, the word's other half belongs to other rows, which may be on their way too.
    if (mask == ~0u || packs) {
        to[to_offset + uint(word)] = value;
    } else {
        atomicAnd(to[to_offset + uint(word)], ~mask);
        atomicOr(to[to_offset + uint(word)], value);
    }
}
#else
// Where the whole rows have the element at this place in the message.
int among_all_items(int index) {
#if $PICKS
    ivec2 counts = bitCount(picked);
    int line = index / run / (counts.x + counts.y);
    int nth = index / run % (counts.x + counts.y);
    bool is_high = nth >= counts.x;
    uint bits = is_high ? picked.y : picked.x;
    for (nth -= is_high ? counts.x : 0; nth > 0; --nth) bits &= bits - 1u;
    return (line * items + findLSB(bits) + (is_high ? 32 : 0)) * run + index % run;
#else
    return index;
#endif
}

void main() {
    int index = int(rn_group_index() * 256u + gl_LocalInvocationID.x);
    if (index >= count) return;
    int spread = among_all_items(index);
    to[to_offset + uint(packs ? index : spread)] = from[from_offset + uint(packs ? spread : index)];
}
#endif
