// Reduces the terms between each pair of offsets. Terms and row ends form one list, which is cut
// into equal tiles, so neither a long row nor many empty ones unbalance the work (the merge path of
// Merrill and Garland). Row r ends at place offsets[r + 1] + r of that list.
#define COMBINE_$COMBINE
#define acc $ACC
const int tile_size = 2048;

uniform int term_count;

#if defined(COMBINE_min)
acc neutral() { return infinity(); }
acc combine(acc a, acc b) { return lesser(a, b); }
#elif defined(COMBINE_max)
acc neutral() { return -infinity(); }
acc combine(acc a, acc b) { return greater(a, b); }
#else
acc neutral() { return acc(0); }
#if $WHOLE
acc combine(acc a, acc b) { return a + still_whole(b); }
#else
acc combine(acc a, acc b) { return a + b; }
#endif
#endif

void finish(int row, int terms, acc sum) {
    result_put(row, exact_$RESULT(terms == 0 ? acc(0) : $MEAN == 1 ? sum / acc(terms) : sum));
}
