// Running sums within each chunk, starting from the total of the chunks before it. No group waits
// for another: those totals come from earlier launches.
#include "terms.glsl"
#include "../../compute/block.glsl"

#if $BYGROUP
// Threads load and store adjacent elements, but each adds up a contiguous run, so the chunk is
// transposed through this tile.
shared result_type tile[threads * ($PERTHREAD + 1)];

// Loads a plain value directly, to avoid converting a float to a double and back.
result_type load_term(int index, int place) {
#if defined(TERM_value)
    return result_type(x_at(index));
#else
    return result_type(term(index, place));
#endif
}

void run_group(int launched, int thread) {
    // Go backward, since the launch that computed the totals left the array's end in the cache.
    int group = rn_first_group + rn_end_group - 1 - launched;
    int line = lines == 1 ? 0 : group / chunks;
    int start = line * length_of_line;
    int first = (group - line * chunks) * threads * $PERTHREAD;
    int left = length_of_line - first;
    first += thread;
    const int pitch = threads + threads / $PERTHREAD;
    int side = thread + int(uint(thread) / $PERTHREADu);
    if (left >= threads * $PERTHREAD) {
#each E < $PERTHREAD
        result_type term$E = load_term(start + first + $E * threads, first + $E * threads);
#end
#each E < $PERTHREAD
        tile[side + $E * pitch] = term$E;
#end
    } else {
        for (int at = 0; at < $PERTHREAD; ++at) {
            int place = first + at * threads;
            tile[side + at * pitch] =
                place < length_of_line ? load_term(start + place, place) : result_type(0);
        }
    }
    double sum = 0.0lf;
#if $CARRIES
    if (first >= threads) sum = totals_at(group - 1);
#endif
    barrier();
    int run = thread * ($PERTHREAD + 1);
    double own = 0.0lf;
#each E < $PERTHREAD
    own += double(tile[run + $E]);
#end
    sum += rn_block_scan(thread, own);
#each E < $PERTHREAD
    sum += double(tile[run + $E]);
    tile[run + $E] = exact_$RESULT(sum);
#end
    barrier();
    if (left >= threads * $PERTHREAD) {
#each E < $PERTHREAD
        result_put(start + first + $E * threads, tile[side + $E * pitch]);
#end
    } else {
        for (int at = 0; thread + at * threads < left; ++at) {
            result_put(start + first + at * threads, tile[side + at * pitch]);
        }
    }
}
#else
void run_group(int group, int thread) {
    int task = group * threads + thread;
    if (task >= lines * chunks) return;
    int start = start_of_line(task);
    int first = chunk_of(task) * $PERTHREAD;
    double sum = 0.0lf;
#if $CARRIES
    if (first > 0) sum = totals_at(task - inner);
#endif
    for (int place = first; place < min(first + $PERTHREAD, length_of_line); ++place) {
        sum += term(start + place * inner, place);
        result_put(start + place * inner, exact_$RESULT(sum));
    }
}
#endif
