// Lloyd's algorithm, slowed down. No step raises the inertia.
void update() {
    next.centers = mix(centers, means, pace);
}
