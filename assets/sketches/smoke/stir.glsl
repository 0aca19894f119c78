// Leaves dye, and drags the air along the stroke.
void update() {
    next.dye = mix(dye, brush.erases ? 0.0 : brush.value, brush.strength);
    vec2 drag = 30.0 * brush.motion.xy / float(size);
    next.velocity = mix(velocity, drag / max(1.0, length(drag)), 0.5 * brush.strength);
}
