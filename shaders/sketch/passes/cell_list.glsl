// Gives each particle's bin as a key or, once they are sorted, the words of the cell list. That has
// x, y, z and the index of each particle in order, and then where each bin starts.
#include "bins.glsl"

#if $DOUBLEPOINTS
#define real double
#else
#define real float
#endif

real coordinate(int particle, int axis) {
    return axis < $COMPONENTS ? real(positions_at($COMPONENTS * particle + axis)) : real(0);
}

#if $KEYS
uint element(int particle) {
    $POINT3 position =
        $POINT3(coordinate(particle, 0), coordinate(particle, 1), coordinate(particle, 2));
    ivec3 bin;
    bool found = rn_find_bin(position, bin);
#if $LIVE
    found = found && particle < count_at(0);
#endif
    return uint(found ? rn_flatten(bin, rn_bins) : rn_bins.x * rn_bins.y * rn_bins.z);
}
#else
#include "key_starts.glsl"

uint element(int word) {
    const int axis_words = $ENTRYWORDS / 4;
    if (word >= $ENTRYWORDS * order_size) return uint(start_of(uint(word - $ENTRYWORDS * order_size)));
    int particle = order_at(word / $ENTRYWORDS);
    int axis = word / axis_words & 3;
    if (axis == 3) return uint(particle);
    return rn_pick(rn_words(coordinate(particle, axis)), word & (axis_words - 1));
}
#endif
