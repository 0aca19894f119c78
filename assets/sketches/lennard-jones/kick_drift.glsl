// Velocity Verlet as kick, drift, kick; force_kick.glsl ends the step. The thermostat acts in the
// middle of the drift, which is the BAOAB scheme. dt must resolve a collision: 0.005 is usual, and
// it is stable while dt <= 0.015 and dt <= 0.022 kT^(-7/12).
void update() {
    vec3 kicked = velocity + 0.5 * dt * force;
    next.velocity = kicked;
    if (thermostat) {
        float kept = exp(-friction * dt);
        vec3 noise = vec3(random_normal(), random_normal(), random_normal());
        next.velocity = kept * kicked + sqrt(max(0.0, 1.0 - kept * kept) * kT) * noise;
    }
    vec3 moved = position + 0.5 * dt * (kicked + next.velocity);
    vec3 sides = vec3(box, box_y, box_z);
    next.position = moved - sides * floor(moved / sides);
}
