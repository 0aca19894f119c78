#include "lattice.glsl"

void update() {
    next.velocity = moments(f).xyz;
}
