// The Taylor-Green vortex with its pressure, a shear wave, or the velocity from a file.
#include "lattice.glsl"

vec4 first_state() {
    if (velocity.given) return vec4(velocity, 0.0);
    vec3 angle = 2.0 * pi * (vec3(cell) + 0.5) / vec3(grid_size);
    vec3 s = sin(angle);
    vec3 c = cos(angle);
    if (start == start_shear) return vec4(speed * s.y, 0.0, 0.0, 0.0);
    vec3 twice = cos(2.0 * angle);
    return vec4(speed * c.z * vec3(s.x * c.y, -c.x * s.y * float(height) / float(width), 0.0),
                3.0 / 16.0 * speed * speed * (twice.x + twice.y) * (twice.z + 2.0));
}

void update() {
    vec4 state = first_state();
    for (int i = 0; i < 19; ++i) next.f[i] = equilibrium(i, state);
}
