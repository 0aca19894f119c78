// The force from the potential 4 (r^-12 - r^-6).
vec3 pair() {
    float r2 = 1.0 / dot(other_offset, other_offset);
    float r6 = r2 * r2 * r2;
    return (24.0 - 48.0 * r6) * r6 * r2 * other_offset;
}
