// The force is the momentum that populations lose as they bounce off the obstacle.
#include "tunnel.glsl"

void update() {
    if (is_solid(obstacle)) return;
    vec3 state = moments(f);
    next.velocity = state.xy / speed;
    next.pressure = state.z / (3.0 * speed * speed);
    for (int i = 0; i < 9; ++i) {
        ivec2 to = cell + directions[i];
        bool hits = to == clamp(to, ivec2(0), grid_size - 1) && is_solid(obstacle(directions[i]));
        if (hits) next.force += 4.0 * f[i] * vec2(directions[i]) / (speed * speed * diameter);
    }
}
