// How two `acc` make a sum, a minimum or a maximum. For any other COMBINE it defines nothing.
#if defined(COMBINE_sum)
acc neutral() { return acc(0); }
#if $WHOLE
acc combine(acc a, acc b) { return a + still_whole(b); }
#else
acc combine(acc a, acc b) { return a + b; }
#endif
#elif defined(COMBINE_min)
acc neutral() { return rn_infinity(); }
acc combine(acc a, acc b) { return lesser(a, b); }
#elif defined(COMBINE_max)
acc neutral() { return -rn_infinity(); }
acc combine(acc a, acc b) { return greater(a, b); }
#endif
