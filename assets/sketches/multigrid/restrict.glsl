float guess(int i, int j) { return fine.at(2 * cell + ivec2(i, j)).x; }
float misfit(int i, int j) { return fine.at(2 * cell + ivec2(i, j)).y + guess(i - 1, j) + guess(i + 1, j) + guess(i, j - 1) + guess(i, j + 1) - 4.0 * guess(i, j); }
void update() { next.coarse = vec2(0.0, misfit(0, 0) + misfit(1, 0) + misfit(0, 1) + misfit(1, 1)); }  // The error's source.
