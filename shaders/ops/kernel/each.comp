// Stores the kernel's element() for each index. A thread's elements lie a group's width apart, and
// are all worked out before any is stored, so that their loads overlap.
#include "groups.comp"

$RESULT element(int index);

void run_group(int group, int thread) {
    int first = group * threads * $PERTHREAD + thread;
#each E < $PERTHREAD
    $RESULT value$E = element(min(first + $E * threads, result_size - 1));
#end
#each E < $PERTHREAD
    if (first + $E * threads < result_size) result_put(first + $E * threads, value$E);
#end
}
