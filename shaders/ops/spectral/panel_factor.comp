// The product of a panel's reflectors is I - V T V^H. A thread finds one row of the triangular T
// from V^H V, and stores it as a column of `factors`.

uniform int size;
uniform int width;
uniform int panels;
// The reflectors of each matrix, and which of its lines holds their taus.
uniform int count;
uniform int taus_line;

void run_group(int group, int thread) {
    int index = group * threads + thread;
    if (index >= factors_size / width) return;
    int panel = index / width;
    int row = index % width;
    int first = panel % panels * width;
    int taus = (panel / panels * $LINES + taus_line) * size + first;
    int start = panel * width * width;
    for (int column = 0; column < min(width, count - first); ++column) {
        number sum = narrowed(dvec2(row == column, 0));
        for (int at = row; at < column; ++at) {
            sum -= times(factors_at(start + at * width + row),
                         products_at(start + at * width + column));
        }
        factors_put(start + column * width + row, times(sum, lines_at(taus + column)));
    }
}
