// The wave equation, to 8th order in space and 2nd in time. It is stable while medium <= 0.205.
#define RING(k) (p(-k, 0, 0) + p(k, 0, 0) + p(0, -k, 0) + p(0, k, 0) + p(0, 0, -k) + p(0, 0, k))

void update() {
    float laplacian = -205.0 / 24.0 * p + 8.0 / 5.0 * RING(1) - 1.0 / 5.0 * RING(2) +
                      8.0 / 315.0 * RING(3) - 1.0 / 560.0 * RING(4);
    next.p = 2.0 * p - previous + medium * laplacian;
    next.previous = p;
}
