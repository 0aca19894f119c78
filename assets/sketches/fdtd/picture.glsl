// The electric field in red and blue, over grey glass.
void update() {
    vec3 hue = ez > 0.0 ? vec3(1.0, 0.3, 0.12) : vec3(0.12, 0.45, 1.0);
    float ground = 0.03 + 0.22 * clamp(dielectric, 0.0, 1.0);
    next.picture = 1.0 - (1.0 - ground) * exp(-4.0 * abs(ez) * hue);
}
