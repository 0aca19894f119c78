#include "lattice.glsl"

bool is_solid(float value) { return (value > 0.5) != dark_is_solid; }

// At this many cells from the upper wall.
float inlet_speed(float y) {
    float across = y / float(height);
    return speed * (inflow == inflow_parabolic ? 6.0 * across * (1.0 - across) : 1.0);
}
