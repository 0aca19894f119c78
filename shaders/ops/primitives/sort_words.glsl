// One word of each key, in the order so far. The word -1 is the number of the key's line, which
// gathers each line's keys together again.
#include "order.glsl"

uniform int word;
// Added to a narrow signed integer, this makes its low bits order as it does.
uniform uint bias;
uniform int length_of_line;
uniform int inner;

uint element(int place) {
#if $ORDERED
    int index = order_at(place);
#else
    int index = place;
#endif
    if (word < 0) return uint(index / inner / length_of_line * inner + index % inner);
    uvec4 key = sort_key(x_at(index));
    return (word == 0 ? key.x : word == 1 ? key.y : word == 2 ? key.z : key.w) + bias;
}
