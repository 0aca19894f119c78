// Incompressible Navier-Stokes on a staggered grid, between walls with slip. Adding the last
// projection's correction a second time (advection-reflection) keeps the energy that projecting
// would lose. Only viscosity limits the step: dt <= 0.25 / (viscosity size^2).

// Along a wall, the air beyond it moves as the air inside.
vec2 neighbour(int dx, int dy) {
    ivec2 at = cell + ivec2(dx, dy);
    bvec2 beyond = notEqual(at, clamp(at, 0, size - 1));
    return mix(velocity(dx, dy), velocity, beyond.yx);
}

void update() {
    vec2 curvature = neighbour(-1, 0) + neighbour(1, 0) + neighbour(0, -1) + neighbour(0, 1) - 4.0 * velocity;
    vec2 acceleration = viscosity * float(size * size) * curvature;
    acceleration.y -= buoyancy * 0.5 * (dye + dye(0, -1));

    vec2 nozzle = vec2(0.5 + 0.02 * sin(2.0 * dt * float(step_index)), 0.92);
    float from_nozzle = distance((vec2(cell) + 0.5) / float(size), nozzle);
    float inflow = source * (1.0 - smoothstep(0.02, 0.05, from_nozzle));
    float stained = mix(1.0, dye, exp(-dt * inflow)) * exp(-dt * fading);
    next.carried = vec3(velocity + correction + dt * acceleration, stained);
}
