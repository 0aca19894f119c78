// Makes several copies of rows between a field, a seam and a message, each with its own range of the
// groups. A message may have only some items of a field of arrays. Each item of a line along x is one
// run of elements.
#include "../../compute/linear.glsl"

layout(local_size_x = 256) in;

uniform int run;
uniform int items;

// Where whole rows have the element at this place in a message, which has a bit for each item.
int among_all_items(int index, uvec2 picked) {
    ivec2 counts = bitCount(picked);
    if (counts.x + counts.y == items) return index;
    int line = index / run / (counts.x + counts.y);
    int nth = index / run % (counts.x + counts.y);
    bool is_high = nth >= counts.x;
    uint bits = is_high ? picked.y : picked.x;
    for (nth -= is_high ? counts.x : 0; nth > 0; --nth) bits &= bits - 1u;
    return (line * items + findLSB(bits) + (is_high ? 32 : 0)) * run + index % run;
}

#each MOVE < $COUNT
layout(std430) readonly buffer From$MOVE { $ELEMENT from$MOVE[]; };
layout(std430) buffer To$MOVE { $ELEMENT to$MOVE[]; };
uniform uint from$MOVE_offset;
uniform uint to$MOVE_offset;
// Its first group, its groups, and the elements or halves to copy.
uniform ivec3 extent$MOVE;
uniform uvec2 picked$MOVE;
// The destination is a message.
uniform bool packs$MOVE;

#if $HALVES
// 1 where the source, or the destination, starts in the middle of a word.
uniform ivec2 skews$MOVE;

void move$MOVE(int word) {
    uint value = 0u;
    uint mask = 0u;
    for (int side = 0; side < 2; ++side) {
        int index = 2 * word + side - skews$MOVE.y;
        if (index < 0 || index >= extent$MOVE.z) continue;
        index += skews$MOVE.x;
        value |= (from$MOVE[from$MOVE_offset + uint(index >> 1)] >> 16 * (index & 1) & 0xffffu) << 16 * side;
        mask |= 0xffffu << 16 * side;
    }
    // In a seam, the word's other half belongs to other rows, which may be on their way too.
    if (mask == ~0u || packs$MOVE) {
        to$MOVE[to$MOVE_offset + uint(word)] = value;
    } else {
        atomicAnd(to$MOVE[to$MOVE_offset + uint(word)], ~mask);
        atomicOr(to$MOVE[to$MOVE_offset + uint(word)], value);
    }
}
int places$MOVE() { return (skews$MOVE.y + extent$MOVE.z + 1) / 2; }
#else
void move$MOVE(int index) {
    int spread = among_all_items(index, picked$MOVE);
    to$MOVE[to$MOVE_offset + uint(packs$MOVE ? index : spread)] =
        from$MOVE[from$MOVE_offset + uint(packs$MOVE ? spread : index)];
}
int places$MOVE() { return extent$MOVE.z; }
#endif
#end

void main() {
#each MOVE < $COUNT
    int group$MOVE = int(rn_group_index()) - extent$MOVE.x;
    if (uint(group$MOVE) < uint(extent$MOVE.y)) {
        int first = 256 * group$MOVE + int(gl_LocalInvocationID.x);
        for (int place = first; place < places$MOVE(); place += 256 * extent$MOVE.y) move$MOVE(place);
    }
#end
}
