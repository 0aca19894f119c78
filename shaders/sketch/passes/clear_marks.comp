// Zeroes the part of the error record that codegen/group_checks.glsl uses.
#include "../../compute/linear.glsl"

layout(local_size_x = 256) in;

layout(std430) restrict writeonly buffer Record { int record[]; };
uniform int first_word;
uniform int word_count;

void main() {
    int word = int(rn_group_index() * 256u + gl_LocalInvocationID.x);
    if (word < word_count) record[first_word + word] = 0;
}
