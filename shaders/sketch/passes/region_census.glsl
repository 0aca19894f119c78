// Gives the number of particles before each slice.
#include "key_starts.glsl"

int element(int slice) { return start_of(uint(slice)); }
