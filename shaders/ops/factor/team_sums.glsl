// Adds up WIDTH sums over a team, in a fixed order. WIDTH is at most the length of a run.
#include "runs.glsl"

// Each member's terms. add_up_sums() leaves the results in team_total().
number sums[$WIDTH];

shared number sums_of_run[TEAMS * RUNS * $WIDTH];
shared number totals[TEAMS * $WIDTH];

#if $SHUFFLELANES
#if $DOUBLE
real from_lane(real x, uint mask) { return packDouble2x32(subgroupShuffleXor(unpackDouble2x32(x), mask)); }
#else
real from_lane(real x, uint mask) { return subgroupShuffleXor(x, mask); }
#endif
#if $COMPLEX
number from_lane(number z, uint mask) { return number(from_lane(z.x, mask), from_lane(z.y, mask)); }
#endif

void add_up_runs() {
#each LEVEL < 6
#each C < $WIDTH
    if (RUN > 1 << $LEVEL) sums[$C] += from_lane(sums[$C], 1u << $LEVEL);
#end
#end
    if ((member & (RUN - 1)) == 0) {
#each C < $WIDTH
        sums_of_run[thread / RUN * $WIDTH + $C] = sums[$C];
#end
    }
}
#else
// A spare entry ends each row, so that the threads of a run read different banks.
shared number sums_of_thread[$WIDTH * ($THREADS + 1)];

void add_up_runs() {
#each C < $WIDTH
    sums_of_thread[$C * ($THREADS + 1) + thread] = sums[$C];
#end
    barrier();
    int which = member & (RUN - 1);
    if (which < $WIDTH) {
        number sum = number(0);
        for (int other = 0; other < RUN; ++other) {
            sum += sums_of_thread[which * ($THREADS + 1) + thread - which + other];
        }
        sums_of_run[thread / RUN * $WIDTH + which] = sum;
    }
}
#endif

void add_up_sums() {
    add_up_runs();
    barrier();
    if (member < $WIDTH) {
        number sum = number(0);
        for (int run = 0; run < RUNS; ++run) sum += sums_of_run[(team * RUNS + run) * $WIDTH + member];
        totals[team * $WIDTH + member] = sum;
    }
    barrier();
}

number team_total(int which) { return totals[team * $WIDTH + which]; }
