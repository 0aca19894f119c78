#include "nearest.glsl"

float squared_at(int at) { return in_slice.at(cell.x, cell.y, at); }

void update() {
    float squared = nearest(cell.z, depth, dz);
    float infinity = uintBitsToFloat(0x7f800000u);
    next.distances = squared < unreached ? sqrt(squared) : infinity;
}
