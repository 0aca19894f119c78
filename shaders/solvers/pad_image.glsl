// Pads an image with zeros to the size of its grid.
#include "voxels.glsl"

vec2 element(int index) {
    ivec3 place = place_in(grid, index);
    return all(lessThan(place, size)) ? image_at(index_in(size, place)) : vec2(0.0);
}
