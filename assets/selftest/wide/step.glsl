// A mean over 11 by 11 cells, whose weights count up from 1 to 121.
void update() {
    float total = 0.0;
    for (int dy = -5; dy <= 5; ++dy) {
        for (int dx = -5; dx <= 5; ++dx) total += float(11 * dy + dx + 61) * u(dx, dy);
    }
    next.u = total * (1.0 / 7381.0);
}
