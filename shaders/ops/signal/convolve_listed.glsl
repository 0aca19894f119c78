// The convolution of a kernel with a few listed cells of a matrix. Sizes are x first.
uniform int width;
uniform ivec2 kernel_extent;
uniform int result_width;
uniform ivec2 origin;
uniform int count;

$RESULT element(int index) {
    ivec2 at = ivec2(index % result_width, index / result_width) + origin;
    $RESULT sum = $RESULT(0);
    for (int entry = 0; entry < count; ++entry) {
        int cell = cells_at(entry);
        ivec2 tap = at - ivec2(cell % width, cell / width);
        if (all(lessThan(uvec2(tap), uvec2(kernel_extent)))) {
            sum += times(taps_at(tap.y * kernel_extent.x + tap.x), x_at(cell));
        }
    }
    return sum;
}
