// NVIDIA's compiler may change the last bit of a double that it can see, so those that must be
// exact are built from their words at run time.

// Always 0. It is a uniform so that the compiler cannot fold the words into a constant.
uniform uint rn_zero;

double rn_from_words(uint high, uint low) { return packDouble2x32(uvec2(low, high | rn_zero)); }
double rn_infinity() { return rn_from_words(0x7ff00000u, 0u); }
double rn_not_a_number() { return rn_from_words(0x7ff80000u, 0u); }
