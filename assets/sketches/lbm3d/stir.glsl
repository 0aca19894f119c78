// In a slice, drags the fluid along the stroke, or stills it where it erases.
#include "lattice.glsl"

void update() {
    vec3 drag = brush.value * brush.motion;
    drag *= brush.erases ? 0.0 : min(0.1, 20.0 * viscosity) / max(1.0, length(drag));
    vec4 state = vec4(drag, moments(f).w);
    for (int i = 0; i < 19; ++i) next.f[i] = mix(f[i], equilibrium(i, state), 0.5 * brush.strength);
}
