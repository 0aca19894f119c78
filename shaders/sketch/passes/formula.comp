// Works out a metric that follows from others, with a thread for each member. The functions have
// the meanings that sketch/model/formula.cpp gives them on the host.
#include "../../compute/double_math.glsl"
#include "../../compute/double_erf.glsl"
#include "../codegen/numbers.glsl"

layout(local_size_x = 1) in;

// The numbers that the host knows, and the values of the formula's terms.
#each GIVEN < $GIVENS
uniform double rn_given$GIVEN;
#end
uniform int rn_step;

double rn_truth(bool holds) { return holds ? 1.0lf : 0.0lf; }
double rn_least(double a, double b) { return rn_is_nan(a) || (!rn_is_nan(b) && a <= b) ? a : b; }
double rn_greatest(double a, double b) { return rn_is_nan(a) || (!rn_is_nan(b) && a >= b) ? a : b; }
double rn_floored_remainder(double a, double b) {
    precise double remainder = a - b * floor(rn_quotient(a, b));
    return remainder;
}
double rn_nearest(double x) {
    double whole = trunc(x);
    return abs(x - whole) >= 0.5lf ? whole + sign(x) : whole;
}

void main() {
#each TERM
    precise double $NAME = $VALUE;
#end
    rn_fill_slot($SLOT, $RESULT);
}
