// A quadrupole of Gaussian charges.
void update() {
    vec2 at = (vec2(cell) + 0.5) / vec2(grid_size) - 0.5;
    vec2 to_charge = abs(at) - 0.17;
    next.f = sign(at.x * at.y) * exp(-dot(to_charge, to_charge) / 0.002);
}
