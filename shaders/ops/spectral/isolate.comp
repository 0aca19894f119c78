// Finds the eigenvalues that a permutation reveals, with a thread for each index of a matrix. In
// each round, an index whose row is 0 off the diagonal moves to the end, or for its column to the
// front, and later rounds leave it out. Its key gives its place, and is 0 until it moves.

uniform int size;
// The keys that this round gives have this magnitude, which falls from round to round.
uniform int priority;

void run_group(int group, int thread) {
    int index = group * threads + thread;
    if (index >= keys_size || keys_at(index) != 0) return;
    int own = index % size;
    int first = index - own;
    bool in_row = false, in_column = false;
    for (int other = 0; other < size && !(in_row && in_column); ++other) {
        if (other == own || abs(keys_at(first + other)) > priority) continue;
        in_row = in_row || is_nonzero(a_at(index * size + other));
        in_column = in_column || is_nonzero(a_at((first + other) * size + own));
    }
    if (in_row && in_column) return;
    keys_put(index, in_row ? -priority : priority);
    busy_put(0, 1);
}
