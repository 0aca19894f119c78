// NumPy's math functions. A name that ends in f is for floats, and any other for doubles. The most
// common ones are also overloaded, for kernels that serve both.
#include "../../compute/double_math.glsl"
#include "../../compute/float_math.glsl"

// Going through a double rounds the root correctly on every device.
#ifdef RN_INEXACT_DOUBLES
float rn_sqrtf(float x) { return float(rn_sqrt(double(x))); }
#else
// An error in the double's last bit cannot change the float, so it needs no correction.
float rn_sqrtf(float x) {
    if (rn_is_nan(x) || x < 0.0) return rn_nanf();
    return x == 0.0 || !rn_is_finite(x) ? x : float(sqrt(double(x)));
}
#endif

float rn_expm1f(float x) {
    if (rn_is_nan(x) || x == 0.0) return x;
    return x > 20.0 ? rn_expf(x) : rn_bounded_expm1f(max(x, -20.0));
}
float rn_log1pf(float x) {
    precise float sum = 1.0 + x;
    return rn_is_nan(x) || x <= -0.25 || x > 1e30 ? rn_logf(sum) : rn_bounded_log1pf(x);
}

float rn_sqrt(float x) { return rn_sqrtf(x); }
float rn_exp(float x) { return rn_expf(x); }
float rn_log(float x) { return rn_logf(x); }
float rn_sin(float x) { return rn_sinf(x); }
float rn_cos(float x) { return rn_cosf(x); }
