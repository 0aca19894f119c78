// The potential whose slope is the pull in gravity.glsl.
float pair() {
    vec3 apart = other.position.xyz - position.xyz;
    return other.position.w * inversesqrt(softening * softening + dot(apart, apart));
}

void update(float total) {
    next.potential = -G * total;
}
