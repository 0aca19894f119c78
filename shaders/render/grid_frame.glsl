// Where a grid lies in a band of the picture. A single row of levels repeats down the band.

uniform uint level_count;
uniform uint width;
uniform ivec2 grid_begin;
uniform ivec2 grid_end;
uniform uint margin_colour;
uniform uint not_finite_colour;

void paint_pixel(uint pixel, bool finite, vec3 colour) {
    ivec2 at = ivec2(pixel % width, pixel / width);
    bool in_grid = all(greaterThanEqual(at, grid_begin)) && all(lessThan(at, grid_end));
    pixels[pixels_skew + pixel] =
        !in_grid ? margin_colour : finite ? opaque(colour) : not_finite_colour;
}
