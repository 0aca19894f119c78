// Turns floats into halves, or halves into floats.
#include "half.glsl"

#if $ENCODES
uint element(int index) { return rn_to_half(x_at(index)); }
#else
float element(int index) { return rn_from_half(x_at(index)); }
#endif
