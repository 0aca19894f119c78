// Drags the fluid along the stroke, at most as fast as the lid, or stills it where it erases.
#include "lattice.glsl"

void update() {
    vec2 drag = 0.3 * brush.value * brush.motion.xy;
    drag *= brush.erases ? 0.0 : lid_speed / max(1.0, length(drag));
    vec3 state = moments(f);
    for (int i = 0; i < 9; ++i) {
        next.f[i] = mix(f[i], equilibrium(i, vec3(drag, state.z)), 0.5 * brush.strength);
    }
}
