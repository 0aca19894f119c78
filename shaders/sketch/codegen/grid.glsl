// Coordinates in a grid, and what its edges do to those outside it. Unused axes have length 1.

const int RN_CLAMP = 0;
const int RN_WRAP = 1;
const int RN_MIRROR = 2;
const int RN_CONSTANT = 3;

// The % operator is undefined for negative numbers.
int rn_modulo(int value, int period) {
    int remainder = (value < 0 ? -1 - value : value) % period;
    return value < 0 ? period - 1 - remainder : remainder;
}

// The cell that a read outside the low edge lands on; `past` is 0 for the first cell outside.
// `far` handles reads that are more than one length of the grid outside.
int rn_fold(int past, int size, int kind, bool far) {
    if (kind == RN_WRAP) return size - 1 - (far ? past % size : past);
    if (kind != RN_MIRROR) return 0;
    int turned = far ? past % (2 * size) : past;
    return far && turned >= size ? 2 * size - 1 - turned : turned;
}

// The coordinate `offset` away from a cell inside the grid. The sign is tested first, so that for
// a literal offset the compiler drops the other edge's rule.
int rn_move(int from, int offset, int size, int low, int high, bool far) {
    int to = from + offset;
    if (offset < 0 && to < 0) return rn_fold(-1 - to, size, low, far);
    if (offset > 0 && to >= size) return size - 1 - rn_fold(to - size, size, high, far);
    return to;
}

ivec3 rn_move(ivec3 from, ivec3 offset, ivec3 size, ivec3 low, ivec3 high, bool far) {
    return ivec3(rn_move(from.x, offset.x, size.x, low.x, high.x, far),
                 rn_move(from.y, offset.y, size.y, low.y, high.y, far),
                 rn_move(from.z, offset.z, size.z, low.z, high.z, far));
}

int rn_flatten(ivec3 at, ivec3 size) {
    return (at.z * size.y + at.y) * size.x + at.x;
}

ivec3 rn_unflatten(int index, ivec3 size) {
    if (size.y == 1 && size.z == 1) return ivec3(index, 0, 0);
    int line = int(uint(index) / uint(size.x));
    int slice = size.z == 1 ? 0 : int(uint(line) / uint(size.y));
    return ivec3(index - line * size.x, line - slice * size.y, slice);
}

// A compiler's error quotes this name if an offset is not made of integers.
ivec3 rn_whole_numbers(int x) { return ivec3(x, 0, 0); }
ivec3 rn_whole_numbers(int x, int y) { return ivec3(x, y, 0); }
ivec3 rn_whole_numbers(int x, int y, int z) { return ivec3(x, y, z); }
