// Finds the largest magnitude in a team, and the first row that has it.
#include "runs.glsl"

// A candidate holds the bits of a magnitude, which order as it does with NaN on top, and then its
// row, counted down so that the first wins a tie. All zeros stand for none.
#if $DOUBLE
#define Candidate uvec3
Candidate candidate(real size, int row) {
    uvec2 words = unpackDouble2x32(size);
    return Candidate(words.y & 0x7fffffffu, ~row, words.x);
}
real size_in(Candidate best) { return packDouble2x32(best.zx); }
Candidate larger(Candidate a, Candidate b) {
    return a.x > b.x || (a.x == b.x && (a.z > b.z || (a.z == b.z && a.y > b.y))) ? a : b;
}
#else
#define Candidate uvec2
Candidate candidate(real size, int row) { return Candidate(high_word(size) & 0x7fffffffu, ~row); }
real size_in(Candidate best) { return uintBitsToFloat(best.x); }
Candidate larger(Candidate a, Candidate b) { return a.x > b.x || (a.x == b.x && a.y > b.y) ? a : b; }
#endif
int row_in(Candidate best) { return ~int(best.y); }

shared Candidate best_of_run[TEAMS * RUNS];

// team_max gives every member the result. It has a barrier, and another must separate two calls.
#if $SHUFFLELANES
Candidate team_max(Candidate best) {
#each LEVEL < 6
    if (RUN > 1 << $LEVEL) best = larger(best, subgroupShuffleXor(best, 1u << $LEVEL));
#end
    if (RUNS > 1 && (member & (RUN - 1)) == 0) best_of_run[thread / RUN] = best;
    barrier();
    // The lanes of each run share out the results of all the runs.
    const int sharers = min(RUN, RUNS);
    int first = team * RUNS + (member & (sharers - 1));
    if (RUNS > 1) best = best_of_run[first];
    for (int run = sharers; run < RUNS; run += sharers) best = larger(best, best_of_run[first + run]);
#each LEVEL < 6
    if (sharers > 1 << $LEVEL) best = larger(best, subgroupShuffleXor(best, 1u << $LEVEL));
#end
    return best;
}
#else
shared Candidate best_of_thread[$THREADS];

Candidate team_max(Candidate best) {
    best_of_thread[thread] = best;
    barrier();
    if ((member & (RUN - 1)) == 0) {
        for (int other = 1; other < RUN; ++other) best = larger(best, best_of_thread[thread + other]);
        best_of_run[thread / RUN] = best;
    }
    barrier();
    for (int run = 0; run < RUNS; ++run) best = larger(best, best_of_run[team * RUNS + run]);
    return best;
}
#endif
