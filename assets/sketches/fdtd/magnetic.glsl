// Yee's leapfrog for the TM mode; electric.glsl ends the step. Light's speed, a cell and the
// impedance of vacuum are 1. It is stable while courant <= 1 / sqrt(2).
#include "pml.glsl"

void update() {
    next.h.yx = absorbing(h.yx, courant * vec2(ez(1, 0) - ez, ez - ez(0, 1)), 0.5);
}
