// The shallow-water equations by finite volumes: limited slopes, Audusse's hydrostatic
// reconstruction and HLL fluxes, in the two stages of Heun's method. Water at rest stays so over
// any bed, and no depth turns negative while (speed + sqrt(gravity depth)) dt / spacing <= 1/4.
// The state is the surface, not the depth, so that a low wave on a deep sea keeps its digits.
#include "bed.glsl"

// Depth, surface, and the velocity along and across an axis, of the cell at this place on it.
vec4 water(float reading, float level, vec2 flow, int place, int extent) {
    level = max(bed_of(reading), level);
    precise float h = level - bed_of(reading);
    vec2 velocity = flow * (h > film ? 1.0 / h : 0.0);
    if (walls && (place < 0 || place >= extent)) velocity.x = -velocity.x;
    return vec4(h, level, velocity);
}

#define ALONG_X(d) water(bathymetry(d, 0), surface(d, 0), discharge(d, 0), cell.x + d, width)
#define ALONG_Y(d) water(bathymetry(0, d), surface(0, d), discharge(0, d).yx, cell.y + d, height)

// The lesser of the slopes on a cell's two sides, or none at a peak.
vec4 slope_at(vec4 behind, vec4 middle, vec4 ahead) {
    return clamp(middle - behind, min(ahead - middle, 0.0), max(ahead - middle, 0.0));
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
    // Between dry cells both speeds are 0, and so are the weights.
    vec2 weights = vec2(fastest, -slowest) * (1.0 / max(fastest - slowest, 1e-30));
    float spread = fastest * weights.y;
    vec2 q = h * u;
    vec2 carried = weights * q;
    float rise = h.y - h.x;
    float pressure_rise = 0.5 * gravity * rise * (h.x + h.y);
    float mass = carried.x + carried.y - spread * rise;
    float momentum = dot(carried, u) - spread * (q.y - q.x);
    return vec3(mass, momentum + (own == 0 ? weights.y : -weights.x) * pressure_rise,
                mass * (mass > 0.0 ? left.w : right.w));
}

vec3 inflow(vec4 first, vec4 behind, vec4 middle, vec4 ahead, vec4 last) {
    vec4 slope = slope_at(behind, middle, ahead);
    vec3 net = flux(behind + 0.5 * slope_at(first, behind, middle), middle - 0.5 * slope, 1) -
               flux(middle + 0.5 * slope, ahead - 0.5 * slope_at(middle, ahead, last), 0);
    net.y -= gravity * middle.x * slope.y;
    return net;
}

void update() {
    vec3 now = vec3(top(), discharge);
    vec3 net = inflow(ALONG_X(-2), ALONG_X(-1), ALONG_X(0), ALONG_X(1), ALONG_X(2)) +
               inflow(ALONG_Y(-2), ALONG_Y(-1), ALONG_Y(0), ALONG_Y(1), ALONG_Y(2)).xzy;
    vec3 state = now + dt / spacing * net;
    if (repeat_index == 0) {
        next.before = now;
    } else {
        state = 0.5 * (before + state);
        // Manning's friction, implicit so that it can only slow the water. Its coefficient is
        // known only roughly, so the driver's pow will do.
        float drag = gravity * roughness * roughness * fast_pow(max(state.x - bed(), film), -7.0 / 3.0);
        state.yz /= 1.0 + dt * drag * length(state.yz);
    }
    // Only rounding can take it below the bed; this way a NaN stays one.
    next.surface = state.x < bed() ? bed() : state.x;
    next.discharge = state.x - bed() <= film ? vec2(0.0) : state.yz;
}
