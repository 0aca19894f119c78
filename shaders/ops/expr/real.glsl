// The long functions of expressions, for reals.
#include "../kernel/math.glsl"

// An exact remainder like C's fmod. Multiples of b are subtracted 26 bits at a time.
double truncated_remainder(double a, double b) {
    if (!rn_is_finite(a) || is_nan(b) || b == 0.0lf) return rn_not_a_number();
    double rest = abs(a);
    double unit = abs(b);
    for (int round = 0; round < 100 && rest >= unit; ++round) {
        int gap = int(unpackDouble2x32(rest).y >> 20) - int(unpackDouble2x32(unit).y >> 20);
        int scale = max(gap - 26, 0);
        precise double chunk = (unit * rn_two_to(scale >> 1)) * rn_two_to(scale - (scale >> 1));
        dvec2 taken = rn_exact_product(max(floor(rn_quotient(rest, chunk)), 1.0lf), chunk);
        precise double left = (rest - taken.x) - taken.y;
        rest = left < 0.0lf ? left + chunk : left;
    }
    return rn_with_sign(rest, rn_is_negative(a));
}
double rn_remainder(double a, double b) {
    double rest = truncated_remainder(a, b);
    if (is_nan(rest)) return rest;
    return rest == 0.0lf ? rn_with_sign(rest, b < 0.0lf) : (rest < 0.0lf) != (b < 0.0lf) ? rest + b : rest;
}
double rn_floor_divide(double a, double b) {
    if (!is_nan(b) && b == 0.0lf) return rn_quotient(a, b);
    double rest = truncated_remainder(a, b);
    if (is_nan(rest)) return rest;
    precise double quotient = roundEven(rn_quotient(a - rest, b));
    return rest != 0.0lf && (rest < 0.0lf) != (b < 0.0lf) ? quotient - 1.0lf : quotient;
}
