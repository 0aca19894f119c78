// A team combines its values in two stages: within runs of threads, and then across the runs.
#if $SHUFFLES
const int RUN = $TEAM < 32 ? $TEAM : 32;
#else
const int RUN = $TEAM < 16 ? $TEAM : 16;
#endif
const int RUNS = $TEAM / RUN;
