// Weakly compressible SPH, by symplectic Euler; density.glsl ends the step. It is stable while
// dt <= 0.6 smoothing / sound_speed / (1 + viscosity).
#include "walls.glsl"
#include "water.glsl"

// The acceleration from pressure and from Monaghan's viscosity.
vec2 effect_of(Drop drop) {
    float pushing = pressure_at(density) / (density * density) +
                    pressure_at(drop.density) / (drop.density * drop.density);
    float parting = dot(drop.velocity - velocity, drop.offset) /
                    (dot(drop.offset, drop.offset) + 0.01 * smoothing * smoothing);
    float sticking = viscosity * smoothing * sound_speed * parting / rest_density;
    return mass * (sticking - pushing) * kernel_gradient(drop.offset);
}

vec2 pair() {
    return effect_with_images(Drop(other_offset, other.velocity, other.density));
}

void update(vec2 total) {
    total += effect_with_images(Drop(vec2(0.0), velocity, density));
    next.velocity = velocity + dt * (total + vec2(0.0, gravity));
    // A lone particle has no pressure to hold it off a wall.
    vec2 moved = position + dt * next.velocity;
    next.position = clamp(moved, 0.05 * spacing, tank - 0.05 * spacing);
    next.velocity = mix(next.velocity, vec2(0.0), notEqual(moved, next.position));
}
