// Starts at exactly kT.
void update() {
    next.velocity = temperature > 0.0 ? velocity * sqrt(kT / temperature) : vec3(0.0);
}
