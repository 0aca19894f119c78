// Drags the water along the stroke, or stills it where it erases.
void update() {
    vec2 drag = 60.0 * brush.value * brush.motion.xy;
    drag /= max(1.0, length(drag) / (0.15 * sound_speed));
    next.velocity = mix(velocity, brush.erases ? vec2(0.0) : drag, 0.5 * brush.strength);
}
