#include "poisson_corrected.glsl"

real element(int index) { return corrected(cell_at(index, size)); }
