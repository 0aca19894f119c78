// Microbes are soft discs one cell wide, without inertia. In a step, each undoes a fifth of every
// overlap, which is stable for up to about ten neighbours, and wanders a little.
vec2 pair() {
    float apart = max(length(other_offset), 1e-6);
    return -other_offset / apart * (1.0 - apart);
}

void update(vec2 overlap) {
    vec2 drift = 0.2 * overlap + wander * vec2(random_normal(), random_normal());
    next.position = mod(position + drift, side);
}
