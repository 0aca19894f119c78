// A thread adds one particle's glow to a band of the picture: a sharp core in a soft halo.
#include "footprint.glsl"
#include "light.glsl"

layout(std430) coherent buffer Light { uint light[]; };

float glow(float distance_squared) {
    float core = max(radius / 8.0, 0.7);
    float fade = max(0.0, 1.0 - distance_squared / (radius * radius));
    return fade * fade / (1.0 + distance_squared / (core * core));
}

void cover(int pixel, vec2 apart, vec3 from_center) {
    uint amount = uint(sprite_light * glow(dot(apart, apart)) + 0.5);
    if (amount > 0u && light[pixel] < blinding_light) atomicAdd(light[pixel], amount);
}
