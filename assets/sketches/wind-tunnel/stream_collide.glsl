// D2Q9 lattice Boltzmann with a regularised collision. It is stable while reynolds <= most_reynolds,
// unless an obstacle leaves the flow so narrow a gap that it nears the speed of sound.
#include "tunnel.glsl"

const int flipped_in_y[9] = int[](0, 1, 6, 4, 3, 5, 2, 8, 7);

float arriving(int i) {
    ivec2 c = directions[i];
    ivec2 from = cell - c;
    if (from.x < 0) return f[opposite(i)] + 6.0 * weight(i) * inlet_speed(0.5 * float(cell.y + from.y + 1));
    if (from.x >= width) return equilibrium(i, vec3(moments(f).xy, 0.0));
    if (from.y < 0 || from.y >= height) {
        // A wall with slip turns only the motion across it.
        bool slides = walls == walls_slip && c.x != 0 && !is_solid(obstacle(-c.x, 0));
        return slides ? f(-c.x, 0)[flipped_in_y[i]] : f[opposite(i)];
    }
    return is_solid(obstacle(-c)) ? f[opposite(i)] : f(-c)[i];
}

void update() {
    float arrived[9];
    for (int i = 0; i < 9; ++i) arrived[i] = arriving(i);
    // The last tenth of the tunnel is thick, or vortices would suck fluid back through the outlet.
    float outlet = smoothstep(0.9, 1.0, float(cell.x) / float(width));
    next.f = collided(arrived, mix(viscosity, max(viscosity, 0.1), outlet));
    for (int i = 0; i < 9; ++i) next.f[i] *= float(!is_solid(obstacle));
}
