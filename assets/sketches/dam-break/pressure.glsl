// One particle's own pressure is noisy, so this interpolates it, as a gauge in the water would.
#include "water.glsl"

vec2 pair() {
    return kernel(other_offset) * vec2(pressure_at(other.density), 1.0);
}

void update(vec2 total) {
    total += kernel(vec2(0.0)) * vec2(pressure_at(density), 1.0);
    next.pressure = total.x / total.y;
}
