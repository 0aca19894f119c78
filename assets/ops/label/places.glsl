// Cells are numbered in the array's order.
ivec3 place_of(int index) { return ivec3(index % width, index / width % height, index / width / height); }

int index_of(ivec3 place) { return (place.z * height + place.y) * width + place.x; }
