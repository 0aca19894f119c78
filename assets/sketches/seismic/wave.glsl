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

// Half the damping in a step, along each axis, this far past the cell along it. It must not
// follow the rock, or the layer would reflect where the rock changes.
vec2 damping(float offset) {
    vec2 at = vec2(cell) + offset;
    vec2 from_edge = min(vec2(at.x, free_surface ? float(height) : at.y), vec2(grid_size - 1) - at);
    float per_cell = pml > 0 ? 1.0 / float(pml) : 0.0;
    vec2 depth = clamp(1.0 - from_edge * per_cell, 0.0, 1.0);
    return 3.0 * per_cell * depth * depth;
}

// The layer's memory at the pressure's time, on the faces after this cell (side 1) or before it (-1).
vec2 remembered(float side, vec2 earlier, vec2 slope) {
    vec2 loss = damping(0.5 * side);
    return (earlier + (damping(0.0).yx - loss) * slope) / (1.0 + loss);
}

void update() {
    float laplacian = 8.0 / 5.0 * RING(1) - 1.0 / 5.0 * RING(2) + 8.0 / 315.0 * RING(3) - 1.0 / 560.0 * RING(4);
    if (cell == ivec2(source_x, source_y)) laplacian += wavelet();
    float courant = dt / spacing * velocity;

    vec2 behind = vec2(memory(-1, 0).x, memory(0, -1).y);
    ivec2 to_edge = min(cell, grid_size - 1 - cell);
    if (min(to_edge.x, to_edge.y) > pml) {
        // Most cells lie clear of the layer, where nothing is lost and the memory stays as it is.
        laplacian += memory.x - behind.x + memory.y - behind.y;
        next.pressure = 2.0 * pressure - previous + courant * courant * laplacian;
    } else {
        vec2 after = remembered(1.0, memory, vec2(pressure(1, 0), pressure(0, 1)) - pressure);
        vec2 before = remembered(-1.0, behind, pressure - vec2(pressure(-1, 0), pressure(0, -1)));
        laplacian += dot(after - before * vec2(greaterThan(cell, ivec2(0))), vec2(1.0));
        next.memory = 2.0 * after - memory;

        vec2 loss = damping(0.0);
        float both = loss.x * loss.y;
        next.pressure = (2.0 * (1.0 - both) * pressure - (1.0 - loss.x - loss.y + both) * previous +
                         courant * courant * laplacian) / (1.0 + loss.x + loss.y + both);
    }
    next.previous = pressure;
}
