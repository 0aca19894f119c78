// The second kick, which brings the velocities to the same time as the positions.
#include "gravity.glsl"

void update(vec3 total) {
    next.field_strength = total;
    next.velocity = velocity + 0.5 * dt * G * total;
}
