// Bert Chan's Lenia, by forward Euler. Clamping keeps it bounded for any dt; patterns last only
// while dt is well under 1.
void update() {
    int reach = int(radius);
    float sum = 0.0;
    float weights = 0.0;
    for (int dy = 0; dy <= reach; ++dy) {
        // Past the circle, the ring is 0.
        int across = int(sqrt(max(radius * radius - float(dy * dy), 0.0)));
        for (int dx = 0; dx <= across; ++dx) {
            float weight = ring.at(dx, dy);
            sum += weight * (life(dx, dy) + life(-dx, dy) + life(dx, -dy) + life(-dx, -dy));
            weights += 4.0 * weight;
        }
    }
    float miss = (sum / weights - ideal) / tolerance;
    float growth = 2.0 * exp(-0.5 * miss * miss) - 1.0;
    next.life = clamp(life + dt * growth, 0.0, 1.0);
}
