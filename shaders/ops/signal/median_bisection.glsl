// Finds a median by bisecting the range of the box's keys. Each round also moves both ends onto
// keys that occur, so a handful of rounds usually suffice, and the box is never stored.
#include "median_box.glsl"

const int cells = box.x * box.y * box.z;

uint midway(uint low, uint high) { return low + (high - low >> 1); }
uvec2 midway(uvec2 low, uvec2 high) {
    uint borrow, carry;
    uint gap_low = usubBorrow(high.y, low.y, borrow);
    uint gap_high = high.x - low.x - borrow;
    uint sum = uaddCarry(low.y, gap_low >> 1 | gap_high << 31, carry);
    return uvec2(low.x + (gap_high >> 1) + carry, sum);
}

x_type element(int index) {
    ivec3 corner = corner_of(index);
    Key low = Key(0);
    Key high = Key(~0u);
    // The cell itself is the best first guess.
    Key pivot = encode(x_at(index));
    for (int round = 0; round < 68 && low != high; ++round) {
        int count = 0;
        Key below = Key(0);
        Key above = Key(~0u);
        for (int cell = 0; cell < cells; ++cell) {
            ivec3 at = corner + ivec3(cell % box.x, cell / box.x % box.y, cell / box.x / box.y);
            Key key = key_at(inside(at.x, extent.x), inside(at.y, extent.y), inside(at.z, extent.z));
            if (key_less(pivot, key)) {
                above = lesser(above, key);
            } else {
                ++count;
                below = greater(below, key);
            }
        }
        if (count > cells / 2) high = below; else low = above;
        pivot = midway(low, high);
    }
    return decode(low);
}
