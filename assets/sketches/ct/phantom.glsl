// Shepp and Logan's head, with Toft's contrasts, unless a file gives the truth.
float ellipse(vec2 half_axes, vec2 centre, float degrees_turned) {
    vec2 from = vec2(1.0, -1.0) * vec2(cell - size / 2) * 2.0 / float(size) - centre;
    float c = cos(radians(degrees_turned)), s = sin(radians(degrees_turned));
    float reach = length(mat2(c, -s, s, c) * from / half_axes);
    // The edge is a cell wide.
    return clamp(0.5 + (1.0 - reach) * min(half_axes.x, half_axes.y) * 0.5 * float(size), 0.0, 1.0);
}

void update() {
    next.truth = ellipse(vec2(0.69, 0.92), vec2(0.0), 0.0) - 0.8 * ellipse(vec2(0.6624, 0.874), vec2(0.0, -0.0184), 0.0) -
        0.2 * (ellipse(vec2(0.11, 0.31), vec2(0.22, 0.0), -18.0) + ellipse(vec2(0.16, 0.41), vec2(-0.22, 0.0), 18.0)) +
        0.1 * (ellipse(vec2(0.21, 0.25), vec2(0.0, 0.35), 0.0) + ellipse(vec2(0.046), vec2(0.0, 0.1), 0.0) +
               ellipse(vec2(0.046), vec2(0.0, -0.1), 0.0) + ellipse(vec2(0.046, 0.023), vec2(-0.08, -0.605), 0.0) +
               ellipse(vec2(0.023), vec2(0.0, -0.606), 0.0) + ellipse(vec2(0.023, 0.046), vec2(0.06, -0.605), 0.0));
}
