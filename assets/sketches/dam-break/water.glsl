// Wendland's C2 kernel, which reaches twice the smoothing length.
float kernel(vec2 offset) {
    float reach = min(1.0, 0.5 * length(offset) / smoothing);
    float fade = (1.0 - reach) * (1.0 - reach);
    return 7.0 / (4.0 * pi * smoothing * smoothing) * fade * fade * (1.0 + 4.0 * reach);
}

vec2 kernel_gradient(vec2 offset) {
    float fade = max(0.0, 1.0 - 0.5 * length(offset) / smoothing);
    return 35.0 / (4.0 * pi * pow(smoothing, 4.0)) * fade * fade * fade * offset;
}

// A linear equation of state. Water does not pull.
float pressure_at(float rho) {
    return sound_speed * sound_speed * max(0.0, rho - rest_density);
}
