// The wave equation, to 2nd order in space and time. It is stable while medium <= 1/2.
void update() {
    float laplacian = p(-1, 0) + p(1, 0) + p(0, -1) + p(0, 1) - 4.0 * p;
    next.p = 2.0 * p - previous + medium * laplacian;
    next.previous = p;
}
