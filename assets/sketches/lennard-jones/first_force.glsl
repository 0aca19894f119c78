// The first kick needs the force at the starting positions.
#include "force.glsl"

void update(vec3 total) {
    next.force = total;
}
