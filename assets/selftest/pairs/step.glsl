// Softened gravity. A body's w is its mass.
vec3 pair() {
    vec3 offset = other.body.xyz - body.xyz;
    float nearness = inversesqrt(dot(offset, offset) + 0.0625);
    return other.body.w * nearness * nearness * nearness * offset;
}

void update(vec3 total) { next.pull = total; }
