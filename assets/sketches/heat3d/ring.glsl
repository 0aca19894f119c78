// A hot ball inside a hot ring.
void update() {
    vec3 at = (vec3(cell) + 0.5) / vec3(grid_size) - 0.5;
    float to_ring = length(vec2(length(at.xy) - 0.32, at.z));
    if (length(at) < 0.12 || to_ring < 0.07) next.u = 1.0;
}
