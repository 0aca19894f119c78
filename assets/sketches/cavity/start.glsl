// At rest, unless a file gives the velocity.
#include "lattice.glsl"

void update() {
    for (int i = 0; i < 9; ++i) next.f[i] = equilibrium(i, vec3(lid_speed * velocity, 0.0));
}
