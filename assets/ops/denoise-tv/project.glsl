void update() {
    vec2 moved = ahead + 0.125 * (vec2(trial(1, 0), trial(0, 1)) - trial);
    float size = length(moved);
    if (size > weight) moved *= weight / size;
    next.flux = moved;
    next.ahead = moved + step_index / (step_index + 3.0) * (moved - flux);
}
