// Each group counts its part of the input in shared memory, if the bins fit there. A thread adds a
// run of equal bins with one atomic, so a constant input causes little contention.
// With EDGES, the bins lie between the elements of `sorted`; without, a value is its bin's number.

#if $SHAREDBINS
shared int tally[$SHAREDBINS];
void count_in(int bin, int count) { atomicAdd(tally[bin], count); }
#else
void count_in(int bin, int count) { counts_add(bin, count); }
#endif

#if $EDGES
#include "search.glsl"

// The first and last edges, and the bins in each unit between them.
sorted_type low_edge;
sorted_type high_edge;
sorted_type scale;

void read_edges(int group, int thread, int bins) {
    for (int bin = thread; group == 0 && bin < bins; bin += threads) {
        if (key_less(sort_key(sorted_at(bin + 1)), sort_key(sorted_at(bin)))) raise_alarm();
    }
    low_edge = sorted_at(0);
    high_edge = sorted_at(bins);
#if !$WHOLE
    scale = rn_quotient(sorted_type(bins), high_edge - low_edge);
#endif
}

// The bin of an element, or -1. The last bin is closed.
int bin_of(int index, int bins) {
    sorted_type value = sorted_type(x_at(index));
#if $WHOLE
    if (is_below(value, low_edge) || is_below(high_edge, value)) return -1;
#else
    if (is_nan(value) || value < low_edge || value > high_edge) return -1;
    // Guess the bin as if the edges were even; search if that is wrong.
    int bin = clamp(int((value - low_edge) * scale), 0, bins - 1);
    if (value >= sorted_at(bin) && value < sorted_at(bin + 1)) return bin;
#endif
    return clamp(search(value, true) - 1, 0, bins - 1);
}
#else
void read_edges(int group, int thread, int bins) {}

int bin_of(int index, int bins) {
    uvec2 words = rn_words(x_at(index)).xy;
    return words.y == 0u && words.x < uint(bins) ? int(words.x) : -1;
}
#endif

void run_group(int group, int thread) {
    int bins = counts_size;
    read_edges(group, thread, bins);
#if $SHAREDBINS
    for (int bin = thread; bin < bins; bin += threads) tally[bin] = 0;
    barrier();
#endif
    int current = 0;
    int run = 0;
    int first = group * threads * $PERTHREAD;
    int count = min(x_size - first, threads * $PERTHREAD);
    for (int offset = thread; offset < count; offset += threads) {
        int bin = bin_of(first + offset, bins);
        if (bin < 0) continue;
        if (bin != current && run > 0) count_in(current, run);
        run = bin == current ? run + 1 : 1;
        current = bin;
    }
    if (run > 0) count_in(current, run);
#if $SHAREDBINS
    barrier();
    for (int bin = thread; bin < bins; bin += threads) {
        if (tally[bin] > 0) counts_add(bin, tally[bin]);
    }
#endif
}
