#include "pml.glsl"

// A sine that fades in, or a pulse that leaves no charge behind.
float current() {
    float periods = courant * (float(step_index) + 0.5) / wavelength;
    if (source == source_wave) return smoothstep(0.0, 3.0, periods) * sin(2.0 * pi * fract(periods));
    float from_peak = pi * (periods - 1.5);
    return source == source_pulse ? (1.0 - 2.0 * from_peak * from_peak) * exp(-from_peak * from_peak) : 0.0;
}

void update() {
    float gain = courant / mix(1.0, permittivity, dielectric);
    vec2 curl = vec2(h.y - h(-1, 0).y, h(0, -1).x - h.x);
    vec2 along = absorbing(vec2(ez_x, ez - ez_x), gain * curl, 0.0);
    if (cell == ivec2(source_x, source_y)) along.y += gain * wavelength * current();
    bool metal = cell.x == 0 || cell.y == 0;
    next.ez_x = metal ? 0.0 : along.x;
    next.ez = metal ? 0.0 : along.x + along.y;
}
