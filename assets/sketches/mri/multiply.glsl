void update() {
    next.padded = mat2(q, -q.y, q.x) * padded / float(samples);
}
