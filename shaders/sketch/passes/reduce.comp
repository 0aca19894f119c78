// Reduces an expression over a run of cells per group, in float64 and in a fixed order. The host
// combines the groups.
#include "../../compute/linear.glsl"
#include "../codegen/neighbors.glsl"

layout(local_size_x = $THREADS) in;

layout(std430) restrict writeonly buffer rn_partials_block { double rn_partials[]; };
uniform int rn_first_partial;

shared double rn_shares[$THREADS];

// The compiler quotes this name when it is given a vector.
double rn_one_number(double value) { return value; }
double rn_one_number(float value) { return double(value); }
double rn_one_number(int value) { return double(value); }
double rn_one_number(uint value) { return double(value); }
double rn_one_number(bool value) { return value ? 1.0lf : 0.0lf; }

double rn_expression();

#if $SUMS
double rn_neutral() { return 0.0lf; }
double rn_combine(double a, double b) { return a + b; }
#else
double rn_neutral() { return packDouble2x32(uvec2(0u, $SEEKSMIN ? 0x7ff00000u : 0xfff00000u)); }
// A NaN wins, as in NumPy.
double rn_combine(double a, double b) {
    return rn_is_nan(b) || (!rn_is_nan(a) && ($SEEKSMIN ? b < a : b > a)) ? b : a;
}
#endif

void main() {
    int thread = int(gl_LocalInvocationID.x);
    int first = int(rn_group_index()) * $THREADS * $PERTHREAD;
    int count = min($THREADS * $PERTHREAD, rn_cells_in_launch() - first);
    if (count <= 0) return;
    rn_start_clock();
    double share = rn_neutral();
    for (int index = thread; index < count; index += $THREADS) {
        rn_cell = rn_cell_in_launch(first + index);
        rn_enter_cell();
        share = rn_combine(share, rn_expression());
    }
    rn_shares[thread] = share;
    for (int width = $THREADS / 2; width > 0; width /= 2) {
        barrier();
        if (thread < width) {
            rn_shares[thread] = rn_combine(rn_shares[thread], rn_shares[thread + width]);
        }
    }
    if (thread == 0) rn_partials[rn_first_partial + int(rn_group_index())] = rn_shares[0];
    rn_report_faults();
}
