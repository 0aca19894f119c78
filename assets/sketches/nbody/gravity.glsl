// The other body's pull with Plummer softening, over G.
vec3 pair() {
    vec3 apart = other.position.xyz - position.xyz;
    float nearness = inversesqrt(softening * softening + dot(apart, apart));
    return other.position.w * nearness * nearness * nearness * apart;
}
