void update() {
    next.velocity = velocity - vec3(drift.at(0), drift.at(1), drift.at(2));
}
