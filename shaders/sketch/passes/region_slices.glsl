// Gives each particle's slice of space as a key; see Slicing.
#include "region_points.glsl"

uniform ivec3 along;
uniform int slices_per_layer;

uint element(int row) {
    $POINT3 position = position_in_row(row);
    ivec3 bin;
    bool found = rn_find_bin(position, bin);
    dvec3 place = found ? dvec3(position) * rn_bin_scales : dvec3(0);
    ivec3 parts = ivec3((place - floor(place)) * double(slices_per_layer));
    ivec3 slices = along * (found ? bin * slices_per_layer + clamp(parts, 0, slices_per_layer - 1)
                                  : rn_bins * slices_per_layer);
    return uint(slices.x + slices.y + slices.z);
}
