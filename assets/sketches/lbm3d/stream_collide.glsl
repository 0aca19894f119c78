// D3Q19 lattice Boltzmann with one relaxation time (BGK). It is stable while the viscosity is at
// least a fortieth of the speed.
#include "lattice.glsl"

void update() {
    float arrived[19];
    for (int i = 0; i < 19; ++i) arrived[i] = f(-directions[i])[i];
    vec4 state = moments(arrived);
    float rate = 1.0 / (3.0 * viscosity + 0.5);
    for (int i = 0; i < 19; ++i) next.f[i] = mix(arrived[i], equilibrium(i, state), rate);
}
