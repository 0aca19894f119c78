// Copies those cells of a lattice that lie in the window.
#include "thread.glsl"
#include "cells.glsl"

layout(std430) writeonly buffer Gathered { uint gathered[]; };
uniform uint gathered_offset;
uniform uint first_gathered;
uniform uint gathered_count;
uniform uvec3 counts;
// How many cells apart the lattice's neighbors are along each axis.
uniform uvec3 steps;

void main() {
    uint thread = thread_index();
    uvec3 cells = unflatten(first_gathered + thread, counts) * steps;
    uint index = cells.x + cells.y + cells.z - window_first;
    if (thread >= gathered_count || index >= window_count) return;
    for (int word = 0; word < cell_words; ++word) {
        gathered[gathered_offset + thread * uint(cell_words) + uint(word)] = word_of(index, word);
    }
}
