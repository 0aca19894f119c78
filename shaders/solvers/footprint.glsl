// The cells around a sample, 6 along each axis, weighted by the exponential of a semicircle
// (Barnett, Magland and af Klinteberg, 2019). gridding.cpp has the same function.
#include "voxels.glsl"

void visit(int cell, float weight);

float bump(float offset) { return exp(13.8 * (sqrt(max(0.0, 1.0 - offset * offset / 9.0)) - 1.0)); }

void visit_footprint(int at) {
    uvec3 whole, fraction;
    umulExtended(uvec3(steps_at(3 * at), steps_at(3 * at + 1), steps_at(3 * at + 2)), uvec3(grid), whole, fraction);
    vec3 past = vec3(fraction) / 4294967296.0;
    ivec3 around = ivec3(whole) + grid;
    bool deep = grid.z > 1;
    for (int z = deep ? -2 : 0; z <= (deep ? 3 : 0); ++z) {
        for (int y = -2; y <= 3; ++y) {
            float row = (deep ? bump(float(z) - past.z) : 1.0) * bump(float(y) - past.y);
            for (int x = -2; x <= 3; ++x) {
                visit(index_in(grid, (around + ivec3(x, y, z)) % grid), row * bump(float(x) - past.x));
            }
        }
    }
}
