// Running results within each chunk, starting from the total of the chunks before it. No group waits
// for another: those totals come from earlier launches.
#include "terms.glsl"

// A scan of the chunks' totals stores their states as they are.
#if defined(TERM_partial)
#define stored(state) state
#define restored(value) value
#else
#define stored(state) rn_narrowed(rn_end(state))
#define restored(value) rn_start($REWIDEN)
#endif

#if $BYGROUP
#include "../../compute/block.glsl"

// Threads load and store adjacent elements, but each combines a contiguous run, so the chunk is
// transposed through this tile.
shared result_type tile[threads * ($PERTHREAD + 1)];

// Loads a plain value directly, to avoid converting a float to a double and back.
result_type load_term(int index, int place) {
#if $UNCONVERTED
    return x_at(index);
#else
    return stored(term(index, place));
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
    if ($BATCH > 1 && left >= threads * $PERTHREAD) {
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
                place < length_of_line ? load_term(start + place, place) : stored(rn_neutral());
        }
    }
    rn_acc state = rn_neutral();
#if $CARRIES
    if (first >= threads) state = totals_at(group - 1);
#endif
    barrier();
    int run = thread * ($PERTHREAD + 1);
    rn_acc own = rn_neutral();
#each E < $PERTHREAD
    own = rn_combine(own, restored(tile[run + $E]));
#end
    state = rn_combine(state, rn_block_scan(thread, own));
#each E < $PERTHREAD
    state = rn_combine(state, restored(tile[run + $E]));
    tile[run + $E] = stored(state);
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
    ivec2 found = line_and_chunk(task);
    int first = found.y * $PERTHREAD;
    rn_acc state = rn_neutral();
#if $CARRIES
    if (first > 0) state = totals_at(task - inner);
#endif
    for (int place = first; place < min(first + $PERTHREAD, length_of_line); ++place) {
        state = rn_combine(state, term(found.x + place * inner, place));
        result_put(found.x + place * inner, stored(state));
    }
}
#endif
