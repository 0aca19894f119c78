// Stores the kernel's element() for each index, at that index or at the kernel's place().
#include "groups.comp"

uniform int rn_count;

$RESULT element(int index);
#if $PLACED
int place(int index);
#define rn_place place
#else
#define rn_place int
#endif

#if result_bits < 32
// A thread takes the neighboring elements of one word, so that it can mostly store them at once.
void run_group(int group, int thread) {
    int first = (group * threads + thread) * $PERTHREAD;
    if (first >= rn_count) return;
    int start = rn_place(first);
    bool fills_word = result_first_bit(start) == 0;
    uint word = 0u;
    for (int at = 0; at < $PERTHREAD; ++at) {
        int index = min(first + at, rn_count - 1);
        word = bitfieldInsert(word, uint(element(index)), at * result_bits, result_bits);
        fills_word = fills_word && rn_place(index) == start + at;
    }
    if (fills_word) {
        result_put_item(start, word);
    } else {
        for (int at = 0; at < min($PERTHREAD, rn_count - first); ++at) {
            result_put(rn_place(first + at), $RESULT(word >> at * result_bits));
        }
    }
}
#else
// A thread's elements lie a group's width apart, and are all worked out before any is stored, so
// that their loads overlap.
void run_group(int group, int thread) {
    int first = group * threads * $PERTHREAD + thread;
    if (first >= rn_count) return;
#each E < $PERTHREAD
    int index$E = first + $E * threads < rn_count ? first + $E * threads : first;
    $RESULT value$E = element(index$E);
#end
#each E < $PERTHREAD
    if (first + $E * threads < rn_count) result_put(rn_place(index$E), value$E);
#end
}
#endif
