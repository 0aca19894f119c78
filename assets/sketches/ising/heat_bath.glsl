// Heat-bath sampling: a spin is drawn afresh from its Boltzmann weights, at any temperature.
// Neighbours must not change together, so a step updates the two colours of a checkerboard in turn.
void update() {
    if (((cell.x + cell.y) & 1) != repeat_index) return;
    float pull = float(spin(-1, 0) + spin(1, 0) + spin(0, -1) + spin(0, 1)) + external_field;
    float odds_down = exp(min(-2.0 * pull / temperature, 80.0));
    next.spin = random() * (1.0 + odds_down) < 1.0 ? 1 : -1;
}
