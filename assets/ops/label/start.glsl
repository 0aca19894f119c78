// The regions grow as trees, in which each cell points to an earlier one, or a root to itself. The
// background has -1.
#include "places.glsl"

void update() { next.parent = mask.at(place_of(cell)) != 0.0 ? cell : -1; }
