// A disc of warmth in the middle. `cell` is this cell's place, and `grid_size` the grid's.
void update() {
    vec2 from_middle = vec2(cell - grid_size / 2);
    next.u = length(from_middle) < 0.1 * float(grid_size.x) ? 1.0 : 0.0;
}
