// Adds a range of the kernel's taps to the sums so far. Sizes are x first.
uniform ivec2 extent;
uniform ivec2 kernel_extent;
uniform int result_width;
// Where the result's first cell lies in the full convolution.
uniform ivec2 origin;
// The rectangle of taps that this launch adds.
uniform ivec2 first_tap;
uniform ivec2 end_tap;

$RESULT element(int index) {
#if $MASKED
    if (wanted_at(index) == 0) return $RESULT(0);
#endif
    ivec2 at = ivec2(index % result_width, index / result_width) + origin;
    ivec2 first = max(first_tap, at - extent + 1);
    ivec2 end = min(end_tap, at + 1);
    $ACC sum = $ACC(0);
    for (int y = first.y; y < end.y; ++y) {
        for (int x = first.x; x < end.x; ++x) {
            $ACC product = times($ACC(taps_at(y * kernel_extent.x + x)),
                                 $ACC(x_at((at.y - y) * extent.x + at.x - x)));
#if $WHOLE
            product = still_whole(product);
#endif
            sum += product;
        }
    }
#if $CONTINUES
    sum += so_far_at(index);
#endif
    return exact_$RESULT(sum);
}
