// The roots of the secular equation 1 + rho * sum(z^2 / (d - root)) = 0, with a team for each. A
// root lies between two poles, or above the last. x is its distance from the nearer, its origin.
#define team_value dvec4
#include "merge.glsl"
#include "teams.glsl"

// Interpolation nearly always ends within 6 steps. Bisection then needs at most 64 more.
const int interpolated_steps = 24;
const int max_steps = interpolated_steps + 66;

shared int last_busy_step;

// The root of c - a / x + b / (gap - x). That function has the value `f` at x, and its two terms
// have the slopes of the sums over the poles on the origin's side and on the other.
double interpolated(double x, double gap, double f, double near_slope, double far_slope) {
    double rest = gap - x;
    double a = near_slope * x * x;
    double b = far_slope * rest * rest;
    double c = f + near_slope * x - far_slope * rest;
    double linear = c * gap + a + b;
    double lopsided = c * gap - a + b;
    double root = rn_root(lopsided * lopsided + 4.0lf * a * b);
    return rn_quotient(linear > 0.0lf ? 2.0lf * a * gap : linear - root,
                       linear > 0.0lf ? linear + root : 2.0lf * c);
}

void run_group(int group, int thread) {
    int pole = min(team_of(group, thread), teams - 1);
    int block = pole / (2 * half_size);
    int first = block * 2 * half_size;
    int end = first + poles_in(first);
    bool exists = team_of(group, thread) < end;
    bool is_last = pole + 1 >= end;
    double rho = abs(tear_of(block));

    // The squares of z add up to 2, so the last root is less than 4 rho above its pole.
    double origin = position_of(pole);
    double gap = is_last ? 8.0lf * rho : position_of(pole + 1) - origin;
    double direction = 1.0lf;
    double x = 0.5lf * gap;
    double low = 1e-70lf * x, high = x;
    bool busy = exists;
    if (thread == 0) last_busy_step = -1;
    barrier();
    for (int steps = 0; steps < max_steps; ++steps) {
        // The sum and its slope over the poles below the root, and over those above.
        dvec4 sums = dvec4(0);
        for (int other = busy ? first + lane_of(thread) : end; other < end; other += lanes) {
            double inverse = -reciprocal(above_pole(origin, direction * x, position_of(other)));
            double term = rho * weight_of(other) * weight_of(other) * inverse;
            dvec2 with_slope = dvec2(term, term * inverse);
            sums += other <= pole ? dvec4(with_slope, 0, 0) : dvec4(0, 0, with_slope);
        }
        sums = team_total(thread, sums);
        if (busy) {
            double f = 1.0lf + sums.x + sums.z;
            if (steps == 0 && f < 0.0lf && !is_last) {
                origin = position_of(pole + 1);
                direction = -1.0lf;
            }
            f *= direction;
            if (f < 0.0lf) low = x; else high = x;
            dvec2 slopes = direction > 0.0lf ? sums.yw : sums.wy;
            double next = interpolated(x, gap, f, slopes.x, slopes.y);
            bool inside = rn_is_finite(next) && next > low && next < high;
            busy = abs(f) > 4.0lf * double_epsilon * (1.0lf + sums.z - sums.x) &&
                   high - low > 2.0lf * double_epsilon * high;
            if (inside && (steps < interpolated_steps || !busy)) {
                x = next;
            } else if (busy) {
                x = high > 2.0lf * low ? rn_root(low * high) : 0.5lf * (low + high);
            }
            if (busy) last_busy_step = steps;
        }
        barrier();
        if (last_busy_step < steps) break;
    }
    if (!exists || lane_of(thread) != 0) return;
    origin_of(pole) = origin;
    offset_of(pole) = direction * x;
    d_of(entry_of(pole)) = origin + direction * x;
}
