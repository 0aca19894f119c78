// The adjoint of deapodize.glsl: the image, with its gains, around cell 0 of a grid of zeros.
#include "voxels.glsl"

vec2 element(int cell) {
    ivec3 place = (place_in(grid, cell) + size / 2) % grid;
    if (any(greaterThanEqual(place, size))) return vec2(0);
    float gain = gains_at(place.x) * gains_at(size.x + place.y) * gains_at(size.x + size.y + place.z);
    return gain / float(grid.x * grid.y * grid.z) * image_at(index_in(size, place));
}
