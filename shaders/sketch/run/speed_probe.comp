// Work by which ranks compare their devices: it moves memory and does arithmetic, in about the
// proportion that the sketch's step does.
#include "../../compute/linear.glsl"

layout(local_size_x = 256) in;

layout(std430) restrict buffer Values { uvec4 values[]; };
uniform uint count;
uniform int turns;

void main() {
    uint index = rn_group_index() * 256u + gl_LocalInvocationID.x;
    if (index >= count) return;
    uvec4 words = values[index];
#each PART < 4
    $REAL part$PART = $REAL(words[$PART]);
#end
    for (int turn = 0; turn < turns; ++turn) {
#each PART < 4
        part$PART = part$PART * $REAL(0.5) + $REAL(1);
#end
    }
    values[index] = uvec4(part0, part1, part2, part3);
}
