void update() {
    vec2 before = vec2(potential.at(cell - ivec2(1, 0)), potential.at(cell - ivec2(0, 1)));
    next.correction = (before - potential.at(cell)) * vec2(greaterThan(cell, ivec2(0)));
    next.velocity = moved.xy + next.correction;
    next.dye = moved.z;
}
