// The largest magnitude in each block of a matrix. Sizes are x first. The last blocks are shifted
// back to overlap their neighbors, so that all blocks are full.
uniform ivec2 extent;
uniform ivec2 block;
uniform int result_width;

float element(int index) {
    ivec2 corner = min(ivec2(index % result_width, index / result_width) * block, extent - block);
    // Compare the bits, in which order a NaN is the largest.
    uvec2 largest = uvec2(0);
    for (int y = corner.y; y < corner.y + block.y; ++y) {
        for (int x = corner.x; x < corner.x + block.x; ++x) {
            largest = max(largest, floatBitsToUint(vec2(x_at(y * extent.x + x))) & 0x7fffffffu);
        }
    }
    return uintBitsToFloat(max(largest.x, largest.y));
}
