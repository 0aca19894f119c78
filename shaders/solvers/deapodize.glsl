// Cuts the image out of the transformed grid, and undoes the footprint's taper.
#include "voxels.glsl"

vec2 element(int index) {
    ivec3 place = place_in(size, index);
    float gain = gains_at(place.x) * gains_at(size.x + place.y) * gains_at(size.x + size.y + place.z);
    return gain * cells_at(index_in(grid, (place - size / 2 + grid) % grid));
}
