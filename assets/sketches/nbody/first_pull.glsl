// The first kick needs the pull at the starting positions.
#include "gravity.glsl"

void update(vec3 total) {
    next.field_strength = total;
}
