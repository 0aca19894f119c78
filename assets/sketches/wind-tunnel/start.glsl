// The inflow everywhere, unless a file gives the velocity. A gust across the tunnel starts the
// shedding sooner.
#include "tunnel.glsl"

void update() {
    vec2 from_gust = (vec2(cell) - vec2(cylinder_x + diameter, cylinder_y)) / diameter;
    vec2 flow = vec2(inlet_speed(float(cell.y) + 0.5), 0.3 * speed * exp(-dot(from_gust, from_gust)));
    if (velocity.given) flow = speed * velocity;
    for (int i = 0; i < 9; ++i) next.f[i] = is_solid(obstacle) ? 0.0 : equilibrium(i, vec3(flow, 0.0));
}
