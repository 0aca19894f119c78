// The second kick, which brings the velocities to the same time as the positions.
#include "force.glsl"

void update(vec3 total) {
    next.force = total;
    next.velocity = velocity + 0.5 * dt * total;
}
