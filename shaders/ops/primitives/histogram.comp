// Each group counts its part of the input in shared memory, if the bins fit there. A thread adds a
// run of equal bins with one atomic, so a constant input causes little contention.
#include "search.glsl"

#if $SHAREDBINS
shared int tally[$SHAREDBINS];
void count_in(int bin, int count) { atomicAdd(tally[bin], count); }
#else
void count_in(int bin, int count) { counts_add(bin, count); }
#endif

void run_group(int group, int thread) {
    int bins = counts_size;
    if (group == 0) {
        for (int bin = thread; bin < bins; bin += threads) {
            if (!key_less(key_of(sorted_at(bin + 1)), key_of(sorted_at(bin)))) continue;
            raise_alarm();
        }
    }
#if $SHAREDBINS
    for (int bin = thread; bin < bins; bin += threads) tally[bin] = 0;
    barrier();
#endif
    $COMPARED low = $COMPARED(sorted_at(0));
    $COMPARED high = $COMPARED(sorted_at(bins));
    $COMPARED scale = rn_quotient($COMPARED(bins), high - low);
    int current = 0;
    int run = 0;
    int first = group * threads * $PERTHREAD;
    int count = min(x_size - first, threads * $PERTHREAD);
    for (int offset = thread; offset < count; offset += threads) {
        $COMPARED value = $COMPARED(x_at(first + offset));
        if (is_nan(value) || value < low || value > high) continue;
        // Guess the bin as if the edges were even; search if that is wrong. The last bin is closed.
        int bin = clamp(int((value - low) * scale), 0, bins - 1);
        if (value < $COMPARED(sorted_at(bin)) || value >= $COMPARED(sorted_at(bin + 1))) {
            bin = clamp(search(double(value), true) - 1, 0, bins - 1);
        }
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
