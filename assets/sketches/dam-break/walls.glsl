// A wall is a mirror: a particle near one also meets the images of its neighbours and of itself.

struct Drop {
    // From this particle.
    vec2 offset;
    vec2 velocity;
    float density;
};

// Each pass that includes this has its own.
vec2 effect_of(Drop drop);

// `flips` is 1 along the axes whose nearer wall mirrors it.
vec2 effect_of_image(Drop drop, vec2 flips) {
    vec2 to_walls = tank * step(0.5 * tank, position) - position;
    return effect_of(Drop(mix(drop.offset, 2.0 * to_walls - drop.offset, flips),
                          (1.0 - 2.0 * flips) * drop.velocity, drop.density));
}

vec2 effect_with_images(Drop drop) {
    bvec2 near = lessThan(min(position, tank - position), vec2(2.0 * smoothing));
    vec2 sum = effect_of(drop);
    if (near.x) sum += effect_of_image(drop, vec2(1, 0));
    if (near.y) sum += effect_of_image(drop, vec2(0, 1));
    if (all(near)) sum += effect_of_image(drop, vec2(1, 1));
    return sum;
}
