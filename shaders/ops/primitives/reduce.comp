// Reduces each chunk of each line. A long, contiguous line gives a chunk to a whole group; any
// other gives it to one thread.
#include "terms.glsl"
#include "../../compute/block.glsl"

// For one thread's chunk: how far apart chunks start, and how far apart its places lie.
uniform int chunk_step;
uniform int place_step;
uniform int divisor;

void finish(int task, rn_acc sum) {
#if !$LAST && $PAIRED
    result_put(2 * task, sum.x);
    result_put(2 * task + 1, sum.y);
#elif defined(RN_COMBINE_argmin) || defined(RN_COMBINE_argmax)
    result_put(task, int(sum.y));
#elif defined(RN_COMBINE_user)
    result_put(task, exact_$RESULT(sum.x));
#elif $LAST && $MEAN
    result_put(task, exact_$RESULT(divisor == 0 ? rn_acc(rn_not_a_number()) : rn_mean(sum, divisor)));
#elif defined(RN_COMBINE_scaled_sum)
    result_put(task, rn_root(sum.x) * sum.y);
#elif $LAST && $ROOT
    result_put(task, exact_$RESULT(rn_root(sum)));
#else
    result_put(task, exact_$RESULT(sum));
#endif
}

#if $BYGROUP
void run_group(int group, int thread) {
    int start = group / chunks * length_of_line;
    int first = group % chunks * threads * $PERTHREAD;
    rn_acc sum = rn_neutral();
    int place = first + thread;
    int end = first + min(length_of_line - first, threads * $PERTHREAD);
    // With no test in the way, eight loads are in flight at once.
    for (; place + 7 * threads < end; place += 8 * threads) {
#each E < 8
        rn_acc term$E = term(start + place + $E * threads, place + $E * threads);
#end
#each E < 8
        sum = rn_combine(sum, term$E);
#end
    }
    for (; place < end; place += threads) sum = rn_combine(sum, term(start + place, place));
    sum = rn_block_total(thread, sum);
    if (thread == 0) finish(group, sum);
}
#else
void run_group(int group, int thread) {
    int task = group * threads + thread;
    if (task >= lines * chunks) return;
    int start = start_of_line(task);
    int place = chunk_of(task) * chunk_step;
    rn_acc sum = rn_neutral();
    for (int taken = 0; taken < $PERTHREAD && place < length_of_line; ++taken) {
        sum = rn_combine(sum, term(start + place * inner, place));
        place += place_step;
    }
    finish(task, sum);
}
#endif
