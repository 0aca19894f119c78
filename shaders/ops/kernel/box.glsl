// One launch covers one box of the work (see launch_tiles.hpp). Each array is bound from the box's
// first element.

// The box's batches, rows, columns and depth. Every `_stride` uniform has the same order.
uniform ivec4 extent;

int offset_of(ivec3 place, ivec4 stride) {
    return place.x * stride.x + place.y * stride.y + place.z * stride.z;
}

// The batch, row and column of an element, counting in row-major order through `size`.
ivec3 place_of(int element, ivec3 size) {
    int line = element / size.z;
    int batch = line / size.y;
    return ivec3(batch, line - batch * size.y, element - line * size.z);
}
