// Gives each particle's bin as a key or, once they are sorted, the words of the cell list. That has
// x, y, z and the index of each particle in order, and then where each bin starts.
#include "bins.glsl"

float coordinate(int particle, int axis) {
    return axis < $COMPONENTS ? positions_at($COMPONENTS * particle + axis) : 0.0;
}

#if $KEYS
uint element(int particle) {
    vec3 position = vec3(coordinate(particle, 0), coordinate(particle, 1), coordinate(particle, 2));
    ivec3 bin;
    bool found = rn_find_bin(position, bin);
    return uint(found ? rn_flatten(bin, rn_bins) : rn_bins.x * rn_bins.y * rn_bins.z);
}
#else
uint start_of(uint bin) {
    int low = 0;
    for (int high = order_size; low < high;) {
        int middle = low + (high - low) / 2;
        if (keys_at(order_at(middle)) < bin) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return uint(low);
}

uint element(int word) {
    if (word >= 4 * order_size) return start_of(uint(word - 4 * order_size));
    int particle = order_at(word >> 2);
    return (word & 3) == 3 ? uint(particle) : floatBitsToUint(coordinate(particle, word & 3));
}
#endif
