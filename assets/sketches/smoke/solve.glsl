// Divides each wave by what the five-point Laplacian multiplies it by.
void update() {
    vec2 half_angle = 0.5 * pi * vec2(min(cell, 2 * size - cell)) / float(size);
    // A GPU's sine has too few digits near 0.
    vec2 series = half_angle * (1.0 - half_angle * half_angle / 6.0 * (1.0 - half_angle * half_angle / 20.0));
    vec2 sine = mix(sin(half_angle), series, lessThan(half_angle, vec2(0.3)));
    next.spectrum = cell == ivec2(0) ? vec2(0.0) : spectrum / (-4.0 * dot(sine, sine));
}
