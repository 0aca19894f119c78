// Drags points along the stroke, and scatters them a little.
void update() {
    next.points = points + brush.strength * (brush.motion.xy + 0.02 * vec2(random_normal(), random_normal()));
}
