#include "lattice.glsl"

void update() {
    next.velocity = moments(f).xy / lid_speed;
}
