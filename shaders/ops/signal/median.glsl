// Finds a median by bisecting the range of the window's keys. Each round also moves both ends onto
// keys that occur, so a handful of rounds usually suffice, and the window is never stored.
#include "edges.glsl"

// The array's size, x first.
uniform ivec3 extent;
const ivec3 window = ivec3($WINDOW);
const int cells = window.x * window.y * window.z;

x_type cell_of(ivec3 middle, int cell) {
    ivec3 at = middle - window / 2 +
               ivec3(cell % window.x, cell / window.x % window.y, cell / window.x / window.y);
    at = ivec3(inside(at.x, extent.x), inside(at.y, extent.y), inside(at.z, extent.z));
    return min(at.x, min(at.y, at.z)) < 0 ? x_type(0) : x_at((at.z * extent.y + at.y) * extent.x + at.x);
}

uvec2 midway(uvec2 low, uvec2 high) {
    uint borrow, carry;
    uint gap_low = usubBorrow(high.y, low.y, borrow);
    uint gap_high = high.x - low.x - borrow;
    uint sum = uaddCarry(low.y, gap_low >> 1 | gap_high << 31, carry);
    return uvec2(low.x + (gap_high >> 1) + carry, sum);
}

x_type element(int index) {
    ivec3 middle = ivec3(index % extent.x, index / extent.x % extent.y, index / extent.x / extent.y);
    uvec2 low = uvec2(0);
    uvec2 high = uvec2(~0u);
    x_type median = x_type(0);
    // The cell itself is the best first guess.
    uvec2 pivot = key_of(x_at(index));
    for (int round = 0; round < 68 && (round == 0 || low != high); ++round) {
        int count = 0;
        uvec2 below = uvec2(0);
        uvec2 above = uvec2(~0u);
        x_type below_value = x_type(0);
        x_type above_value = x_type(0);
        for (int cell = 0; cell < cells; ++cell) {
            x_type value = cell_of(middle, cell);
            uvec2 key = key_of(value);
            if (key_less(pivot, key)) {
                if (key_less(above, key)) continue;
                above = key;
                above_value = value;
            } else {
                ++count;
                if (key_less(key, below)) continue;
                below = key;
                below_value = value;
            }
        }
        if (count > cells / 2) high = below; else low = above;
        median = count > cells / 2 ? below_value : above_value;
        pivot = midway(low, high);
    }
    return median;
}
