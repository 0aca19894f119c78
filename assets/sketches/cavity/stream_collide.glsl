// D2Q9 lattice Boltzmann with one relaxation time (BGK), and walls that bounce populations back.
// It is stable while reynolds <= 20 size.
#include "lattice.glsl"

float arriving(int i) {
    ivec2 from = cell - directions[i];
    if (from == clamp(from, 0, size - 1)) return f(-directions[i])[i];
    float dragged = from.y < 0 ? 6.0 * weight(i) * float(directions[i].x) * lid_speed : 0.0;
    return f[opposite(i)] + dragged;
}

void update() {
    for (int i = 0; i < 9; ++i) next.f[i] = arriving(i);
    vec3 state = moments(next.f);
    float rate = 1.0 / (3.0 * viscosity + 0.5);
    for (int i = 0; i < 9; ++i) next.f[i] += rate * (equilibrium(i, state) - next.f[i]);
}
