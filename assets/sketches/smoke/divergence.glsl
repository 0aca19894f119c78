// Mirroring the box makes it periodic, so that a Fourier transform solves for the pressure exactly,
// with no flow through the walls.
void update() {
    ivec2 at = min(cell, grid_size - 1 - cell);
    vec3 here = moved.at(at);
    next.potential = moved.at(at + ivec2(1, 0)).x - here.x + moved.at(at + ivec2(0, 1)).y - here.y;
}
