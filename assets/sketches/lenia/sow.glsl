// Noise, since an even patch would only fade.
void update() {
    next.life = brush.erases ? 0.0 : clamp(brush.value * random(), 0.0, 1.0);
}
