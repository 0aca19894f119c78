// Red-black over-relaxation, stable for omega < 2. Each wall beside a cell adds to its diagonal.
void update() {
    float diagonal = 4.0 + dot(vec2(equal(min(cell, grid_size - 1 - cell), ivec2(0))), vec2(1.0));
    float misfit = v.y + (v(-1, 0) + v(1, 0) + v(0, -1) + v(0, 1) - 4.0 * v).x;
    if ((cell.x + cell.y + repeat_index) % 2 == 0) next.v.x += omega * misfit / diagonal;
}
