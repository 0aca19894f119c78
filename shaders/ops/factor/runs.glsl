// A team combines its values in two stages: within runs of threads, and then across the runs.
#if $SHUFFLELANES
const int RUN = $TEAM < $SHUFFLELANES ? $TEAM : $SHUFFLELANES;
#else
const int RUN = $TEAM < 16 ? $TEAM : 16;
#endif
const int RUNS = $TEAM / RUN;
