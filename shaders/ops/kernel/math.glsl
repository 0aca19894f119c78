// NumPy's math functions. A name that ends in f is for floats, and any other for doubles. The most
// common ones are also overloaded, for kernels that serve both.
#include "../../compute/double_math.glsl"
#include "../../compute/float_math.glsl"
#include "rounded_floats.glsl"

float rn_expm1f(float x) {
    if (rn_is_nan(x) || x == 0.0) return x;
    return x > 20.0 ? rn_expf(x) : rn_bounded_expm1f(max(x, -20.0));
}
float rn_log1pf(float x) {
    precise float sum = 1.0 + x;
    return rn_is_nan(x) || x <= -0.25 || x > 1e30 ? rn_logf(sum) : rn_bounded_log1pf(x);
}

double rn_divide(double a, double b) { return rn_quotient(a, b); }
float rn_sqrt(float x) { return rn_sqrtf(x); }
float rn_exp(float x) { return rn_expf(x); }
float rn_log(float x) { return rn_logf(x); }
float rn_sin(float x) { return rn_sinf(x); }
float rn_cos(float x) { return rn_cosf(x); }
