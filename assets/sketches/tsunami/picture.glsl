// Shaded land, and a sea that is lit from the upper left and turns white on its crests.
#include "bed.glsl"

#define TOP(dx, dy) max(bed_of(bathymetry(dx, dy)), surface(dx, dy))

void update() {
    float water = top() - bed();
    next.depth = water;
    float light = (TOP(1, 0) - TOP(-1, 0) + TOP(0, 1) - TOP(0, -1)) / spacing;
    vec3 land = mix(vec3(0.8, 0.74, 0.52), vec3(0.2, 0.42, 0.18), smoothstep(0.0, 20.0, bed()));
    vec3 sea = mix(vec3(0.16, 0.58, 0.66), vec3(0.03, 0.17, 0.4), smoothstep(0.0, 120.0, water));
    float crest = surface / max(0.3 * abs(wave_height), 1.0);
    sea = crest > 0.0 ? mix(vec3(1.0), sea, exp(-0.8 * crest)) : sea * exp(0.6 * crest);
    next.picture = mix(land * (1.0 + light), sea + 3.0 * clamp(light, -0.03, 0.03), smoothstep(0.0, 0.3, water));
}
