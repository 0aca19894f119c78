void update() {
    next.c = c + dt * (mu(-1, 0) + mu(1, 0) + mu(0, -1) + mu(0, 1) - 4.0 * mu);
}
