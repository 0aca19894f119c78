#include "nearest.glsl"

float squared_at(int at) { return mask.at(at, cell.y, cell.z) == 0.0 ? 0.0 : unreached; }

void update() { next.in_row = nearest(cell.x, width, dx); }
