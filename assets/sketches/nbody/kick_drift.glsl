// Leapfrog as kick, drift, kick; pull_kick.glsl ends the step. It is stable while dt is below a
// third of the shortest orbit's period, and accurate well below that.
void update() {
    next.velocity = velocity + 0.5 * dt * G * field_strength;
    next.position.xyz = position.xyz + dt * next.velocity;
}
