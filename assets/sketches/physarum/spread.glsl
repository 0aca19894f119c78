// Each arrival adds 1 to the scent, which spreads evenly over 3x3 cells and decays.
void update() {
    float sum = 0.0;
    for (int dy = -1; dy <= 1; ++dy) {
        for (int dx = -1; dx <= 1; ++dx) sum += trail(dx, dy) + float(arrivals(dx, dy));
    }
    next.trail = (1.0 - decay) * sum / 9.0;
    next.arrivals = 0u;
}
