// The density is the mass nearby, weighted by the kernel.
#include "walls.glsl"
#include "water.glsl"

vec2 effect_of(Drop drop) {
    return vec2(mass * kernel(drop.offset), 0.0);
}

float pair() {
    return effect_with_images(Drop(other_offset, vec2(0.0), 0.0)).x;
}

void update(float total) {
    next.density = total + effect_with_images(Drop(vec2(0.0), vec2(0.0), 0.0)).x;
}
