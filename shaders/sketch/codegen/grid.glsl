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

// The cell that a coordinate stands for by each rule, however far outside the grid it is. A constant
// edge reads as a clamped one, and then replaces the value.
int rn_far_clamp(int at, int size) { return clamp(at, 0, size - 1); }
int rn_far_wrap(int at, int size) { return rn_modulo(at, size); }
int rn_far_mirror(int at, int size) {
    uint turned = uint(at ^ at >> 31) % (2u * uint(size));
    return int(min(turned, 2u * uint(size) - 1u - turned));
}

// The same for at most one length of the grid before the low edge, or past the high one.
int rn_before_clamp(int at, int size) { return max(at, 0); }
int rn_before_wrap(int at, int size) { return at + (size & at >> 31); }
int rn_before_mirror(int at, int size) { return max(at, ~at); }
int rn_past_clamp(int at, int size) { return min(at, size - 1); }
int rn_past_wrap(int at, int size) { return int(min(uint(at), uint(at - size))); }
int rn_past_mirror(int at, int size) { return int(min(uint(at), uint(size - 1 - at + size))); }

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
