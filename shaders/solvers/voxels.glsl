// Indexing for an image and for its grid of twice the size, with x first. A 2-D image has size.z =
// grid.z = 1.
uniform ivec3 size;
uniform ivec3 grid;

ivec3 place_in(ivec3 sides, int index) {
    return ivec3(index % sides.x, index / sides.x % sides.y, index / sides.x / sides.y);
}
int index_in(ivec3 sides, ivec3 place) { return (place.z * sides.y + place.y) * sides.x + place.x; }
