void update() {
    if (cell.y * steps_per_sample != step_index + 1) return;
    next.traces = pressure.at(cell.x * width / receivers, receiver_y);
}
