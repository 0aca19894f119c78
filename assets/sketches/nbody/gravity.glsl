// The other body's pull with Plummer softening, over G.
vec3 pair() {
    vec3 apart = other.position.xyz - position.xyz;
    // Spelt out, this is three multiply-adds; with dot() it takes four operations.
    float squared = fma(apart.x, apart.x, softening * softening);
    float nearness = inversesqrt(fma(apart.z, apart.z, fma(apart.y, apart.y, squared)));
    return other.position.w * nearness * nearness * nearness * apart;
}
