// Vorticity: orange turns clockwise, and blue the other way.
#include "tunnel.glsl"

void update() {
    float turning = velocity(1, 0).y - velocity(-1, 0).y - velocity(0, 1).x + velocity(0, -1).x;
    vec3 hue = turning > 0.0 ? vec3(1.0, 0.42, 0.1) : vec3(0.12, 0.5, 1.0);
    vec3 glow = 1.0 - 0.95 * exp(-0.4 * diameter * abs(turning) * hue);
    next.picture = is_solid(obstacle) ? vec3(0.55, 0.57, 0.6) : glow;
}
