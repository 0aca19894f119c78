// Regions count from 1, in the order of their first cells.
#include "places.glsl"

void update() {
    int root = parent.at(index_of(cell));
    next.labels = root < 0 ? 0 : roots_so_far.at(root);
}
