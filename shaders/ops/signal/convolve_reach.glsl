// Whether any marked cell of one matrix is a term of an output, from the summed-area table of the
// marks. Sizes are x first.
uniform ivec2 extent;
uniform ivec2 other_extent;
uniform int result_width;
uniform ivec2 origin;

int marks_up_to(int x, int y) { return x < 0 || y < 0 ? 0 : sums_at(max(y * extent.x + x, 0)); }

int element(int index) {
    ivec2 at = ivec2(index % result_width, index / result_width) + origin;
    ivec2 before = at - other_extent;
    ivec2 last = min(at, extent - 1);
    return int(marks_up_to(last.x, last.y) - marks_up_to(before.x, last.y) >
               marks_up_to(last.x, before.y) - marks_up_to(before.x, before.y));
}
