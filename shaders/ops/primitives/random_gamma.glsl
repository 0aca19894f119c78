// Gamma variates, or their logarithms, by the rejection method of Marsaglia and Tsang (2000).
#include "random_parameters.glsl"
#include "../../compute/double_math.glsl"

// It needs an alpha of at least 1.
double gamma_variate(int index, double alpha) {
    double d = alpha - 1.0lf / 3.0lf;
    double c = rn_quotient(1.0lf, 3.0lf * rn_sqrt(d));
    for (int attempt = 0; attempt < max_attempts; ++attempt) {
        dvec2 polar = open_pair(index, 2 * attempt + 1);
        double normal = rn_sqrt(-2.0lf * rn_log(polar.x)) * rn_cos(2.0lf * rn_half_pi() * polar.y);
        double root = 1.0lf + c * normal;
        if (root <= 0.0lf) continue;
        double cube = root * root * root;
        double square = normal * normal;
        double height = open_pair(index, 2 * attempt + 2).x;
        if (height < 1.0lf - 0.0331lf * square * square) return d * cube;
        if (rn_log(height) < 0.5lf * square + d * (1.0lf - cube + rn_log(cube))) return d * cube;
    }
    return d;
}

double element(int index) {
    double alpha = alpha_of(index);
    if (!is_nan(alpha) && alpha < 0.0lf) raise_alarm();
    if (!rn_is_finite(alpha)) return alpha;
    if (alpha <= 0.0lf) return $LOGARITHM == 1 ? -rn_infinity() : 0.0lf;
    // A variate of alpha + 1, times a uniform number to the power 1 / alpha, is one of alpha.
    bool is_small = alpha < 1.0lf;
    double variate = gamma_variate(index, is_small ? alpha + 1.0lf : alpha);
    double shrinkage = is_small ? rn_quotient(rn_log(open_pair(index, 0).x), alpha) : 0.0lf;
#if $LOGARITHM
    return rn_log(variate) + shrinkage;
#else
    return is_small ? variate * rn_exp(shrinkage) : variate;
#endif
}
