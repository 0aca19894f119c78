// Copies some neighbouring words of each row from one table to another, a word for each thread.

// The words in a row, and the first of those that are copied.
uniform ivec2 from_layout;
uniform ivec2 to_layout;
uniform int words;
uniform int count;

void run_group(int group, int thread) {
    int index = group * threads + thread;
    if (index >= count) return;
    ivec2 row = ivec2(index / words);
    int word = index - row.x * words;
#if $PICKS
    row.x = picked_at(row.x);
#endif
#if $PLACES
    row.y = placed_at(row.y);
#endif
    to_put(row.y * to_layout.x + to_layout.y + word, from_at(row.x * from_layout.x + from_layout.y + word));
}
