// Adds the error that the coarser grid found.
void update() { next.fine.x += coarse.sample((vec2(cell) - 0.5) / 2.0).x; }
