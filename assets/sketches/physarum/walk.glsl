// A slime-mould agent in the manner of Jeff Jones: it smells ahead and to both sides, turns towards
// the strongest scent, takes a step, and leaves a mark. It has no stability limit.
vec2 ahead(float heading, float reach) {
    return agent.xy + reach * vec2(cos(heading), sin(heading));
}

float smell(float side) {
    return trail.at(ivec2(floor(ahead(agent.z + side * sensor_angle, sensor_distance))));
}

void update() {
    float left = smell(-1.0);
    float front = smell(0.0);
    float right = smell(1.0);
    float heading = agent.z;
    if (front < left && front < right) {
        heading += random() < 0.5 ? -turn : turn;
    } else if (front < max(left, right)) {
        heading += left > right ? -turn : turn;
    }
    vec2 place = mod(ahead(heading, speed), vec2(trail.size));
    next.agent = vec3(place, mod(heading, 2.0 * pi));
    arrivals.add(ivec2(place), 1u);
}
