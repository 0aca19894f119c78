// The acoustic wave equation, p_tt = velocity^2 (laplacian(p) + source), to 8th order in space and
// 2nd in time. It is stable while velocity dt / spacing <= 0.5546. The edges absorb by Grote and
// Sim's perfectly matched layer.

// Above a free surface, the pressure is mirrored with the other sign.
#define RING(k) (pressure(-k, 0) + pressure(k, 0) + pressure(0, k) + (cell.y < k ? -1.0 : 1.0) * pressure(0, -k) - 4.0 * pressure)

float wavelet() {
    int steps = shot_interval > 0.0 ? step_index % max(1, int(round(shot_interval / dt))) : step_index;
    float from_peak = pi * (frequency * dt * float(steps) - 1.5);
    return (1.0 - 2.0 * from_peak * from_peak) * exp(-from_peak * from_peak);
}

// Half the damping in a step, along each axis, at this offset from the cell. It must not follow
// the rock, or the layer would reflect where the rock changes.
vec2 damping(vec2 offset) {
    vec2 at = vec2(cell) + offset;
    vec2 from_edge = min(vec2(at.x, free_surface ? float(height) : at.y), vec2(grid_size - 1) - at);
    vec2 depth = clamp(1.0 - from_edge / float(max(pml, 1)), 0.0, 1.0);
    return pml > 0 ? 3.0 * depth * depth / float(pml) : vec2(0.0);
}

// The layer's memory on the face after this cell (side 1) or before it (-1), at the pressure's time.
float remembered(int axis, float side, float before, float slope) {
    vec2 loss = damping(0.5 * side * vec2(axis == 0, axis == 1));
    return (before + (loss[1 - axis] - loss[axis]) * slope) / (1.0 + loss[axis]);
}

void update() {
    float laplacian = 8.0 / 5.0 * RING(1) - RING(2) / 5.0 + 8.0 / 315.0 * RING(3) - RING(4) / 560.0;
    if (cell == ivec2(source_x, source_y)) laplacian += wavelet();

    vec2 after = vec2(remembered(0, 1.0, memory.x, pressure(1, 0) - pressure),
                      remembered(1, 1.0, memory.y, pressure(0, 1) - pressure));
    vec2 before = vec2(remembered(0, -1.0, memory(-1, 0).x, pressure - pressure(-1, 0)),
                       remembered(1, -1.0, memory(0, -1).y, pressure - pressure(0, -1)));
    laplacian += dot(after - before * vec2(greaterThan(cell, ivec2(0))), vec2(1.0));
    next.memory = 2.0 * after - memory;

    float courant = velocity * dt / spacing;
    vec2 loss = damping(vec2(0.0));
    float both = loss.x * loss.y;
    next.pressure = (2.0 * (1.0 - both) * pressure - (1.0 - loss.x - loss.y + both) * previous +
                     courant * courant * laplacian) / (1.0 + loss.x + loss.y + both);
    next.previous = pressure;
}
