// Gamma variates, or their logarithms, by the rejection method of Marsaglia and Tsang (2000).
#include "random_parameters.glsl"
#include "../kernel/math.glsl"
#include "../kernel/real.glsl"

// Two uniform numbers that are not 0.
#if $DOUBLE
dvec2 uniform_pair(int index, int block) { return open_pair(index, block); }
#else
vec2 uniform_pair(int index, int block) {
    uvec4 words = block_of(index, block);
    return vec2(rn_complement_from(rn_draw_bits(words, 0)), rn_turn_from(words.y)) + vec2(1e-30, 1.0 / 33554432.0);
}
#endif

// The logarithm of the chance that the root 1 + t is accepted, divided by 3d. Its terms cancel up to
// t^4, so for a large alpha, whose t is small, it needs the series.
real log_acceptance(real t) {
    real square = t * t;
    const real max_for_series = $DOUBLE == 1 ? 1e-3 : 0.03;
    if (abs(t) < max_for_series) return -square * square * (0.25 - t * (0.2 - t * real(1.0lf / 6.0lf)));
    return rn_log(1.0 + t) - t + square * (0.5 - t * real(1.0lf / 3.0lf));
}

// It needs an alpha of at least 1.
real gamma_variate(int index, real alpha) {
    real d = alpha - real(1.0lf / 3.0lf);
    real c = rn_quotient(real(1), 3.0 * rn_sqrt(d));
    for (int attempt = 0; attempt < max_attempts; ++attempt) {
        real2 polar = uniform_pair(index, 2 * attempt + 1);
        real normal = rn_sqrt(-2.0 * rn_log(polar.x)) * rn_cos(real(3.141592653589793lf) * polar.y);
        real root = 1.0 + c * normal;
        if (root <= 0.0) continue;
        real square = normal * normal;
        real height = uniform_pair(index, 2 * attempt + 2).x;
        if (height < 1.0 - 0.0331 * square * square || rn_log(height) < 3.0 * d * log_acceptance(root - 1.0)) {
            return d * (root * root * root);
        }
    }
    return d;
}

real element(int index) {
    real alpha = real(alpha_of(index));
    if (!is_nan(alpha) && alpha < 0.0) raise_alarm();
    if (!rn_is_finite(alpha)) return alpha;
    if (alpha <= 0.0) return $LOGARITHM == 1 ? real(-rn_infinity()) : real(0);
    // A variate of alpha + 1, times a uniform number to the power 1 / alpha, is one of alpha.
    bool is_small = alpha < 1.0;
    real variate = gamma_variate(index, is_small ? alpha + 1.0 : alpha);
    real shrinkage = is_small ? rn_quotient(rn_log(uniform_pair(index, 0).x), alpha) : real(0);
#if $LOGARITHM
    return rn_log(variate) + shrinkage;
#else
    return is_small ? variate * rn_exp(shrinkage) : variate;
#endif
}
