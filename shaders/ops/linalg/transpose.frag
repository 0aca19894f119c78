// Each fragment gathers the four elements of its texel from the packed source.
#include "../../compute/packed.glsl"
#include "../kernel/box.glsl"

uniform usampler2DArray from;
uniform int width;

layout(location = 0) out uvec4 layers[$LAYERS];

int source_of(int element) {
    ivec3 place = place_of(element, extent.xzy).xzy;
    // The padding repeats the last batch.
    return (min(place.x, extent.x - 1) * extent.y + place.y) * extent.z + place.z;
}

uvec4 gather(ivec4 cells, int layer) {
    int shift = rn_row_shift(from);
    return uvec4(
        rn_fetch_word(from, shift, cells.x, layer), rn_fetch_word(from, shift, cells.y, layer),
        rn_fetch_word(from, shift, cells.z, layer), rn_fetch_word(from, shift, cells.w, layer));
}

void main() {
    int first = 4 * (int(gl_FragCoord.y) * width + int(gl_FragCoord.x));
    ivec4 cells =
        ivec4(source_of(first), source_of(first + 1), source_of(first + 2), source_of(first + 3));
#each LAYER < $LAYERS
    layers[$LAYER] = gather(cells, $LAYER);
#end
}
