// The shallow-water equations by finite volumes: limited slopes, Audusse's hydrostatic
// reconstruction and HLL fluxes, in the two stages of Heun's method. Water at rest stays so over
// any bed, and no depth turns negative while (speed + sqrt(gravity depth)) dt / spacing <= 1/4.
// The state is the surface, not the depth, so that a low wave on a deep sea keeps its digits.
#include "bed.glsl"

// Depth, surface, and the velocity along and across `axis`, of the cell that far along it.
vec4 water(ivec2 axis, int cells) {
    ivec2 offset = cells * axis;
    precise float h = top(offset) - bed(offset);
    vec2 velocity = h > film ? discharge(offset) / h : vec2(0.0);
    if (axis.y == 1) velocity = velocity.yx;
    if (walls && cell + offset != clamp(cell + offset, ivec2(0), grid_size - 1)) velocity.x = -velocity.x;
    return vec4(h, top(offset), velocity);
}

// Half of the lesser slope, or none at a peak.
vec4 half_slope(vec4 behind, vec4 middle, vec4 ahead) {
    return 0.5 * clamp(middle - behind, min(ahead - middle, 0.0), max(ahead - middle, 0.0));
}

// The flux of depth and of both discharges through a face. It leaves out the pressure on the
// `own` side, which at rest the bed's slope cancels exactly.
vec3 flux(vec4 left, vec4 right, int own) {
    float sill = max(left.y - left.x, right.y - right.x);
    vec2 h = max(vec2(left.y, right.y) - sill, 0.0);
    vec2 u = vec2(left.z, right.z);
    vec2 wave = sqrt(gravity * h);
    float slowest = min(0.0, min(u.x - wave.x, u.y - wave.y));
    float fastest = max(0.0, max(u.x + wave.x, u.y + wave.y));
    if (fastest == slowest) return vec3(0.0);
    vec2 weights = vec2(fastest, -slowest) / (fastest - slowest);
    float spread = fastest * weights.y;
    vec2 q = h * u;
    vec2 pressure = 0.5 * gravity * (h - h[own]) * (h + h[own]);
    float mass = dot(weights, q) - spread * (h.y - h.x);
    return vec3(mass, dot(weights, q * u + pressure) - spread * (q.y - q.x),
                mass * (mass > 0.0 ? left.w : right.w));
}

vec3 inflow(ivec2 axis) {
    vec4 behind = water(axis, -1);
    vec4 middle = water(axis, 0);
    vec4 ahead = water(axis, 1);
    vec4 slope = half_slope(behind, middle, ahead);
    vec3 net = flux(behind + half_slope(water(axis, -2), behind, middle), middle - slope, 1) -
               flux(middle + slope, ahead - half_slope(middle, ahead, water(axis, 2)), 0);
    net.y -= 2.0 * gravity * middle.x * slope.y;
    return net;
}

void update() {
    vec3 now = vec3(top(here), discharge);
    vec3 state = now + dt / spacing * (inflow(ivec2(1, 0)) + inflow(ivec2(0, 1)).xzy);
    if (repeat_index == 0) {
        next.before = now;
    } else {
        state = 0.5 * (before + state);
        // Manning's friction, implicit so that it can only slow the water.
        float drag = gravity * roughness * roughness / pow(max(state.x - bed(here), film), 7.0 / 3.0);
        state.yz /= 1.0 + dt * drag * length(state.yz);
    }
    // Only rounding can take it below the bed; this way a NaN stays one.
    next.surface = state.x < bed(here) ? bed(here) : state.x;
    next.discharge = state.x - bed(here) <= film ? vec2(0.0) : state.yz;
}
