// A box of a matrix, with zeros where it reaches outside. Sizes are x first.
uniform ivec2 extent;
uniform int result_width;
uniform ivec2 origin;

x_type element(int index) {
    ivec2 at = ivec2(index % result_width, index / result_width) + origin;
    return all(lessThan(at, extent)) ? x_at(at.y * extent.x + at.x) : x_type(0);
}
