#include "nearest.glsl"

float squared_at(int at) { return in_row.at(cell.x, at, cell.z); }

void update() { next.in_slice = nearest(cell.y, height, dy); }
