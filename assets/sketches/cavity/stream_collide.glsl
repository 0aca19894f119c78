// D2Q9 lattice Boltzmann with a regularised collision, and walls that bounce populations back.
// It is stable while reynolds <= 20 size.
#include "lattice.glsl"

float arriving(int i) {
    ivec2 from = cell - directions[i];
    if (from == clamp(from, 0, size - 1)) return f(-directions[i])[i];
    float dragged = from.y < 0 ? 6.0 * weight(i) * float(directions[i].x) * lid_speed : 0.0;
    return f[opposite(i)] + dragged;
}

void update() {
    float arrived[9];
    for (int i = 0; i < 9; ++i) arrived[i] = arriving(i);
    next.f = collided(arrived, viscosity);
}
