// The other body's pull with Plummer softening, over G.
vec3 pair() {
    vec3 apart = other.position.xyz - position.xyz;
    // Spelt out, this is three multiply-adds; with dot() it takes four operations.
    float nearness = inversesqrt(softening * softening + apart.x * apart.x + apart.y * apart.y +
                                 apart.z * apart.z);
    return other.position.w * nearness * nearness * nearness * apart;
}
