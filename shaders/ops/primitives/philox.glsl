#include "../../compute/philox.glsl"

uniform uvec2 key;

uint word_at(int index) {
#if x_bits == 64
    ivec2 words = ivec2(x_at(index));
    bool fits_int = $SIGNED == 1 && words.y == words.x >> 31;
    if (words.y != 0 && !fits_int) raise_alarm();
#endif
    return uint(x_at(index));
}

uint element(int index) {
    int first = index & ~3;
    uvec4 counter =
        uvec4(word_at(first), word_at(first + 1), word_at(first + 2), word_at(first + 3));
    return rn_pick(rn_philox(counter, key), index);
}
