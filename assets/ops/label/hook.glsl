// Hangs this cell's parent under the lowest parent among its neighbours. Once no cell finds a lower
// one, all the cells of a region point to its first.
#include "places.glsl"

void update() {
    next.hooked = 0;
    if (parent < 0) return;
    ivec3 size = ivec3(width, height, depth);
    ivec3 own = place_of(cell);
    ivec3 first = max(own - 1, 0);
    ivec3 last = min(own + 1, size - 1);
    int lowest = parent;
    for (int z = first.z; z <= last.z; ++z) {
        for (int y = first.y; y <= last.y; ++y) {
            for (int x = first.x; x <= last.x; ++x) {
                ivec3 away = abs(ivec3(x, y, z) - own);
                if (away.x + away.y + away.z > connectivity) continue;
                int theirs = parent.at(index_of(ivec3(x, y, z)));
                if (theirs >= 0) lowest = min(lowest, theirs);
            }
        }
    }
    if (lowest == parent) return;
    parent.min(parent, lowest);
    next.hooked = 1;
}
