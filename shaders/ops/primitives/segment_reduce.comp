// A group stages its tile's terms, and then a thread takes each row. Totals of runs of 16 shorten a
// long row. The parts of rows that cross the tile's ends are left for segment_join.comp.
#include "segments.glsl"

shared rn_acc staged[tile_size + tile_size / 16];

// Each run of 16 is followed by its total.
int slot_of(int place) { return place + (place >> 4); }

rn_acc term(int index) {
#if $SPARSE
    int column = columns_at(index);
    if (uint(column) >= uint(x_size)) raise_alarm();
    return times(rn_acc(values_at(index)), rn_acc(x_at(clamp(column, 0, x_size - 1))));
#else
    return rn_start(rn_widened(values_at(index)));
#endif
}

void run_group(int tile, int thread) {
    int rows = offsets_size - 1;
    int first_row = tile_rows_at(tile);
    int end_row = tile_rows_at(tile + 1);
    int first = clamp(tile * tile_size - first_row, 0, term_count);
    int count = clamp(tile_size - (end_row - first_row), 0, min(tile_size, term_count - first));
    if (count > 0) {
#each E < $PERTHREAD
        rn_acc term$E = term(first + min(thread + $E * threads, count - 1));
#end
#each E < $PERTHREAD
        staged[slot_of(thread + $E * threads)] = term$E;
#end
    }
    barrier();
    if (16 * thread + 16 <= count) {
        rn_acc total = rn_neutral();
        for (int at = 0; at < 16; ++at) total = rn_combine(total, staged[17 * thread + at]);
        staged[17 * thread + 16] = total;
    }
    barrier();
    for (int row = first_row + thread; row <= min(end_row, rows - 1); row += threads) {
        int begin = offsets_at(row) - first;
        int end = offsets_at(row + 1) - first;
        if (end < begin) raise_alarm();
        int last = min(end, count);
        rn_acc sum = rn_neutral();
        for (int at = max(begin, 0); at < last;) {
            bool whole_run = (at & 15) == 0 && at + 16 <= last;
            sum = rn_combine(sum, staged[slot_of(at) + (whole_run ? 16 : 0)]);
            at += whole_run ? 16 : 1;
        }
        if (row == end_row || begin < 0) {
            parts_put(2 * tile + int(row == end_row), sum);
        } else {
            finish(row, end - begin, sum);
        }
    }
}
