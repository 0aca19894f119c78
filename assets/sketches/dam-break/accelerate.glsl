// Weakly compressible SPH, by symplectic Euler; compress.glsl ends the step. It is stable while
// dt <= 0.6 smoothing / sound_speed / (1 + viscosity).
#include "water.glsl"

// The acceleration from pressure and from Monaghan's viscosity. Water does not pull.
vec2 effect_of(Drop drop) {
    float pushing = (max(pressure, 0.0) + max(drop.pressure, 0.0)) / density_at(pressure);
    float parting = dot(drop.velocity - velocity, drop.offset) /
                    (dot(drop.offset, drop.offset) + 0.01 * smoothing * smoothing);
    return (viscosity * smoothing * sound_speed * parting - pushing) * weight_of(drop) * drop.offset;
}

void update(vec2 total) {
    next.velocity = velocity + dt * (with_own_images(total) + vec2(0.0, gravity));
}
