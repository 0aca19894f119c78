// Running sums within each chunk, starting from the total of the chunks before it. No group waits
// for another: those totals come from earlier launches.
#include "terms.glsl"
#include "block.glsl"

double total_before(int task) {
#if $CARRIES
    return chunk_of(task) == 0 ? 0.0lf : totals_at(task - inner);
#else
    return 0.0lf;
#endif
}

#if $BYGROUP
// Threads load and store side by side, but add up a run each, so the chunk is turned in here.
shared result_type tile[threads * ($PERTHREAD + 1)];

int slot_of(int offset) { return offset + offset / $PERTHREAD; }

void run_group(int launched, int thread) {
    // From the end, which the launch that took the totals has left in the cache.
    int group = lines * chunks - 1 - launched;
    int start = group / chunks * length_of_line;
    int first = group % chunks * threads * $PERTHREAD + thread;
#each E < $PERTHREAD
    int place$E = min(first + $E * threads, length_of_line - 1);
    result_type term$E = result_type(term(start + place$E, place$E));
#end
    double sum = total_before(group);
#each E < $PERTHREAD
    tile[slot_of(thread + $E * threads)] = term$E;
#end
    meet();
    int run = thread * ($PERTHREAD + 1);
    double own = 0.0lf;
#each E < $PERTHREAD
    term$E = tile[run + $E];
    own += double(term$E);
#end
    double total;
    sum += block_scan(thread, own, total);
    // The padding repeats the last element, and must raise no alarm.
    int left = length_of_line - (first - thread) - thread * $PERTHREAD;
#each E < $PERTHREAD
    sum += double(term$E);
    tile[run + $E] = exact_$RESULT($WHOLE == 1 && $E >= left ? 0.0lf : sum);
#end
    meet();
#each E < $PERTHREAD
    if (first + $E * threads < length_of_line) {
        result_put(start + first + $E * threads, tile[slot_of(thread + $E * threads)]);
    }
#end
}
#else
void run_group(int group, int thread) {
    int task = group * threads + thread;
    if (task >= lines * chunks) return;
    int start = start_of_line(task);
    int first = chunk_of(task) * $PERTHREAD;
    double sum = total_before(task);
    for (int place = first; place < min(first + $PERTHREAD, length_of_line); ++place) {
        sum += term(start + place * inner, place);
        result_put(start + place * inner, exact_$RESULT(sum));
    }
}
#endif
