// Where a grid lies in a band of the picture. A single row of levels repeats down the band.

uniform uint level_count;
uniform uint width;
uniform ivec2 grid_begin;
uniform ivec2 grid_end;
uniform uint margin_color;
uniform uint not_finite_color;

void paint_pixel(uint pixel, bool finite, vec3 color) {
    ivec2 at = ivec2(pixel % width, pixel / width);
    bool in_grid = all(greaterThanEqual(at, grid_begin)) && all(lessThan(at, grid_end));
    pixels[pixels_offset + pixel] =
        !in_grid ? margin_color : finite ? opaque(color) : not_finite_color;
}
