// Sums and sums of squares become means and their standard errors.
#include "../ops/math.glsl"

uniform double paths;
uniform int width;

$RESULT element(int index) {
    double mean = sums_at(index & ~1) / paths;
    if ((index & 1) == 0) return $RESULT(mean);
    int row = (index >> 2) * width;
    if (terms_at(row + 2) == 0.0 || terms_at(row + 4) == 0.0) return 0.0;
    return $RESULT(rn_sqrt(max(sums_at(index) / paths - mean * mean, 0.0lf) / (paths - 1.0lf)));
}
