// Copies the texture rows from first_row into a buffer, one word per thread.
#include "linear.glsl"
#include "packed.glsl"

layout(local_size_x = 256) in;

uniform usampler2DArray texels;
layout(std430) writeonly buffer Words { uint words[]; };
uniform uint words_offset;
uniform int word_count;
uniform int first_row;

void main() {
    int word = int(rn_group_index() * gl_WorkGroupSize.x + gl_LocalInvocationID.x);
    if (word >= word_count) return;
    int row_shift = rn_row_shift(texels);
    int cell = (first_row << row_shift) * 4 + word / $LAYERS;
    words[words_offset + uint(word)] = rn_fetch_word(texels, row_shift, cell, word % $LAYERS);
}
