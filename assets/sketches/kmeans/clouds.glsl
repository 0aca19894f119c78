// Seven clouds on a sunflower's spiral, with the first points all in the outermost.
void update() {
    float cloud = 6.0 - floor(7.0 * float(cell) / float(n));
    vec2 middle = 2.9 * sqrt(cloud + 0.2) * vec2(cos(2.4 * cloud), sin(2.4 * cloud));
    next.points = middle + (1.15 - 0.07 * cloud) * vec2(random_normal(), random_normal());
}
