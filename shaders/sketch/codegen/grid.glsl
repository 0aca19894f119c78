// Coordinates in a grid, and what its edges do to those outside it. Unused axes have length 1.

const int RN_CLAMP = 0;
const int RN_WRAP = 1;
const int RN_MIRROR = 2;
const int RN_CONSTANT = 3;

// These run for every read, so each has a single return. NVIDIA's compiler makes a loop of a function
// that returns early, and takes many seconds over a thousand of those.

// The % operator is undefined for negative numbers.
int rn_modulo(int value, int period) {
    int flip = value >> 31;
    return (int(uint(value ^ flip) % uint(period)) ^ flip) + (period & flip);
}

int rn_mirrored(int at, int size) {
    uint turned = uint(at ^ at >> 31) % (2u * uint(size));
    return int(min(turned, 2u * uint(size) - 1u - turned));
}

// The cell that a coordinate stands for, however far outside the grid it is.
int rn_fold(int at, int size, int kind) {
    return kind == RN_WRAP ? rn_modulo(at, size)
         : kind == RN_MIRROR ? rn_mirrored(at, size) : clamp(at, 0, size - 1);
}

// The same for at most one length of the grid past the low edge, or past the high one.
int rn_fold_low(int at, int size, int kind) {
    return kind == RN_WRAP ? at + (size & at >> 31) : max(at, kind == RN_MIRROR ? ~at : 0);
}

int rn_fold_high(int at, int size, int kind) {
    return kind == RN_WRAP ? int(min(uint(at), uint(at - size)))
         : int(min(uint(at), uint(kind == RN_MIRROR ? size - 1 - at + size : size - 1)));
}

// The coordinate `offset` away from a cell inside the grid. `far` allows for any offset. Otherwise
// its sign is tested, so that for a literal one the compiler drops the other edge's rule.
int rn_move(int from, int offset, int size, int low, int high, bool far) {
    int to = from + offset;
    return size == 1 ? 0
         : far && (low == high || to < 0) ? rn_fold(to, size, low)
         : far ? rn_fold(to, size, high)
         : offset < 0 ? rn_fold_low(to, size, low)
         : offset > 0 ? rn_fold_high(to, size, high) : from;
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
    int line = size.y == 1 && size.z == 1 ? 0 : int(uint(index) / uint(size.x));
    int slice = size.z == 1 ? 0 : int(uint(line) / uint(size.y));
    return ivec3(index - line * size.x, line - slice * size.y, slice);
}

// A compiler's error quotes this name if an offset is not made of integers.
ivec3 rn_whole_numbers(int x) { return ivec3(x, 0, 0); }
ivec3 rn_whole_numbers(int x, int y) { return ivec3(x, y, 0); }
ivec3 rn_whole_numbers(int x, int y, int z) { return ivec3(x, y, z); }
