// How two values combine into a sum, a min or a max, in ops and in sketches' metrics. The including
// file defines their type, rn_acc. For any other COMBINE, it defines the two functions itself.
#define RN_COMBINE_$COMBINE

#if defined(RN_COMBINE_sum)
rn_acc rn_neutral() { return rn_acc(0); }
#if $WHOLE
rn_acc rn_combine(rn_acc a, rn_acc b) { return a + still_whole(b); }
#else
rn_acc rn_combine(rn_acc a, rn_acc b) { return a + b; }
#endif
// As in NumPy, a NaN wins a min or a max.
#elif defined(RN_COMBINE_min)
double rn_neutral() { return packDouble2x32(uvec2(0u, 0x7ff00000u)); }
double rn_combine(double a, double b) { return rn_is_nan(a) || (!rn_is_nan(b) && a < b) ? a : b; }
#elif defined(RN_COMBINE_max)
double rn_neutral() { return packDouble2x32(uvec2(0u, 0xfff00000u)); }
double rn_combine(double a, double b) { return rn_is_nan(a) || (!rn_is_nan(b) && a > b) ? a : b; }
#endif
