// Two broken fronts, each with spent cells behind it, curl into spirals.
#include "gates.glsl"

void update() {
    next.voltage = -65.0;
    next.gates = settled_gates(-65.0);
    if (start == start_rest || voltage.given) return;
    vec2 at = vec2(cell) - vec2(0.45, 0.5) * vec2(grid_size);
    if (at.y < -0.22 * float(height) || at.y > 0.18 * float(height)) return;
    if (at.x >= 0.0 && at.x < 3.0) next.voltage = 20.0;
    if (at.x < 0.0 && at.x > -12.0) next.gates = vec3(0.0, 0.05, 0.8);
}
