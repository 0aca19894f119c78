// The coarse level starts from 0. Its source is the sum of the residuals of four fine cells.
vec2 fine(int i, int j) { return v.at(2 * cell + ivec2(i, j)); }
float misfit(int i, int j) {
    return fine(i, j).y + (fine(i - 1, j) + fine(i + 1, j) + fine(i, j - 1) + fine(i, j + 1) - 4.0 * fine(i, j)).x;
}
void update() { next.c = vec2(0.0, misfit(0, 0) + misfit(1, 0) + misfit(0, 1) + misfit(1, 1)); }
