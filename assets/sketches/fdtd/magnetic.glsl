// Yee's leapfrog for the TM mode; electric.glsl ends the step. Light's speed, a cell and the
// impedance of vacuum are 1. It is stable while courant <= 1 / sqrt(2).
#include "pml.glsl"

void update() {
    next.h.x = absorbing(h.x, -courant * (ez(0, 1) - ez), float(cell.y) + 0.5, height);
    next.h.y = absorbing(h.y, courant * (ez(1, 0) - ez), float(cell.x) + 0.5, width);
}
