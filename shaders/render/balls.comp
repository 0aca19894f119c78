// A thread draws one ball, using atomicMax as a depth test, so the picture is the same in any
// order. A pixel's word holds, from the top, 16 bits of nearness, 8 of level and 8 of light.
#include "footprint.glsl"

layout(std430) readonly buffer Levels { uint levels[]; };
layout(std430) coherent buffer Nearest { uint nearest[]; };
uniform vec3 away;

const vec3 to_lamp = vec3(-0.4, -0.5, 0.77);
const float steps_per_radius = 16.0;

void cover(int pixel, vec2 apart, vec3 from_center) {
    vec2 across = apart / radius;
    if (dot(across, across) >= 1.0) return;
    vec3 normal = vec3(across, sqrt(1.0 - dot(across, across)));
    float nearness = normal.z - dot(from_center, away) * pixels_per_unit / radius;
    // A few pixels cannot show a ball's shape, and shading them would only flicker.
    float light = mix(0.9, 0.3 + 0.7 * max(0.0, dot(normal, to_lamp)), smoothstep(1.0, 4.0, radius));
    uint word = uint(clamp(32768.0 + steps_per_radius * nearness, 1.0, 65535.0)) << 16 |
                levels[thread_index()] << 8 | uint(255.0 * min(light, 1.0));
    if (word > nearest[pixel]) atomicMax(nearest[pixel], word);
}
