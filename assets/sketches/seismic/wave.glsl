// The acoustic wave equation, p_tt = velocity^2 (laplacian(p) + source), to 8th order in space and
// 2nd in time. It is stable while velocity dt / spacing <= 0.5546.

// Above a free surface, the pressure is mirrored with the other sign.
#define RING(k) (pressure(-k, 0) + pressure(k, 0) + pressure(0, k) + (cell.y < k ? -1.0 : 1.0) * pressure(0, -k) - 4.0 * pressure)

float wavelet() {
    int steps = shot_interval > 0.0 ? step_index % max(1, int(round(shot_interval / dt))) : step_index;
    float from_peak = pi * (frequency * dt * float(steps) - 1.5);
    return (1.0 - 2.0 * from_peak * from_peak) * exp(-from_peak * from_peak);
}

// From 0 inside to 1 at an edge that absorbs.
float sponge_depth() {
    ivec2 from_edge = min(ivec2(cell.x, free_surface ? height : cell.y), grid_size - 1 - cell);
    return float(max(0, sponge - min(from_edge.x, from_edge.y))) / float(max(sponge, 1));
}

void update() {
    float laplacian = 8.0 / 5.0 * RING(1) - RING(2) / 5.0 + 8.0 / 315.0 * RING(3) - RING(4) / 560.0;
    if (cell == ivec2(source_x, source_y)) laplacian += wavelet();
    float courant = abs(velocity) * dt / spacing;
    float loss = 7.0 * courant * sponge_depth() * sponge_depth() / float(max(sponge, 1));
    next.pressure = (2.0 * pressure - (1.0 - loss) * previous + courant * courant * laplacian) / (1.0 + loss);
    next.previous = pressure;
}
