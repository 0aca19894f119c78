// Each thread runs CHAINS independent chains of multiply-adds in registers, so that none waits for
// another. The constants are uniforms, which keeps the compiler from shortening the chains.
layout(local_size_x = $THREADS) in;

layout(std430) restrict readonly buffer Starts { float starts[]; };
layout(std430) restrict writeonly buffer Ends { float ends[]; };
uniform float factor;
uniform float addend;
uniform int rounds;

void main() {
    float chains[$CHAINS];
    for (int i = 0; i < $CHAINS; ++i) chains[i] = starts[gl_GlobalInvocationID.x] + float(i);
    for (int done = 0; done < rounds; ++done) {
        for (int link = 0; link < $LINKS_PER_ROUND; ++link) {
            for (int i = 0; i < $CHAINS; ++i) chains[i] = fma(chains[i], factor, addend);
        }
    }
    float sum = 0.0;
    for (int i = 0; i < $CHAINS; ++i) sum += chains[i];
    ends[gl_GlobalInvocationID.x] = sum;
}
