// Where two discs overlap.
void update() {
    vec2 from_middle = abs(vec2(cell) - vec2(0.38, 0.5) * vec2(grid_size));
    float radius = 0.45 * float(height);
    float inside = radius - length(from_middle + vec2(0.64 * radius, 0.0));
    next.dielectric = lens ? clamp(inside + 0.5, 0.0, 1.0) : 0.0;
}
