// The cell that stands for `place` in a line of `size`, by scipy.ndimage's modes; -1 for a constant.
#define EDGE_$EDGE

int modulo(int value, int period) {
    int rest = (value < 0 ? -1 - value : value) % period;
    return value < 0 ? period - 1 - rest : rest;
}

int inside(int place, int size) {
    if (uint(place) < uint(size)) return place;
#if defined(EDGE_nearest)
    return clamp(place, 0, size - 1);
#elif defined(EDGE_wrap)
    return modulo(place, size);
#elif defined(EDGE_reflect)
    place = modulo(place, 2 * size);
    return min(place, 2 * size - 1 - place);
#elif defined(EDGE_mirror)
    place = modulo(place, max(2 * size - 2, 1));
    return min(place, 2 * size - 2 - place);
#else
    return -1;
#endif
}
