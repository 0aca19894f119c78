// Replaces each of a list of places in a field by the word there. A half counts as one word, and
// comes out as a float.
#include "../../compute/linear.glsl"

layout(local_size_x = 256) in;

layout(std430) restrict readonly buffer Field { uint field[]; };
layout(std430) restrict buffer Words { uint words[]; };
uniform uint field_offset;
uniform uint count;

void main() {
    uint index = rn_group_index() * 256u + gl_LocalInvocationID.x;
    if (index >= count) return;
    uint place = words[index];
#if $HALF
    words[index] = floatBitsToUint(unpackHalf2x16(field[field_offset + place / 2u] >> 16u * (place & 1u)).x);
#else
    words[index] = field[field_offset + place];
#endif
}
