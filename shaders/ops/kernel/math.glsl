// NumPy's math functions. A function with no float version here goes through its double version.
#include "../../compute/double_math.glsl"

float sine_at(float r, int quadrant) {
    float z = r * r;
    float odd = 2.75573192e-06;
    odd = odd * z - 0.000198412698;
    odd = odd * z + 0.00833333333;
    odd = odd * z - 0.166666667;
    float even = -2.75573192e-07;
    even = even * z + 2.48015873e-05;
    even = even * z - 0.00138888889;
    even = even * z + 0.0416666667;
    even = even * z - 0.5;
    float value = (quadrant & 1) == 0 ? r + r * z * odd : 1.0 + z * even;
    return (quadrant & 2) == 0 ? value : -value;
}

float shifted_sine(float x, int quarters) {
    if (!rn_is_finite(x)) return float(rn_not_a_number());
    int quadrant;
    float angle = float(rn_reduced_angle(double(x), quadrant));
    return sine_at(angle, quadrant + quarters);
}
float rn_sin(float x) { return shifted_sine(x, 0); }
float rn_cos(float x) { return shifted_sine(x, 1); }

// The most common float functions mostly avoid doubles, which are slow on most GPUs.
float rn_exp(float x) {
    if (is_nan(x)) return x;
    x = clamp(x, -110.0, 90.0);
    float count = roundEven(x * 1.44269504);
    precise float r = (x - count * 0.693359375) + count * 2.12194440e-4;
    float series = 0.000198412698;
    series = series * r + 0.00138888889;
    series = series * r + 0.00833333333;
    series = series * r + 0.0416666667;
    series = series * r + 0.166666667;
    series = series * r + 0.5;
    series = series * r + 1.0;
    series = series * r + 1.0;
    return float(double(series) * rn_two_to(int(count)));
}

float rn_log(float x) {
    uint bits = floatBitsToUint(x);
    if (bits - 0x00800000u >= 0x7f000000u) return float(rn_log(double(x)));
    int power = int(bits - 0x3f3504f3u) >> 23;
    precise float f = uintBitsToFloat(bits - uint(power << 23)) - 1.0;
    float s = f / (2.0 + f);
    float z = s * s;
    float series = 0.222222222;
    series = series * z + 0.285714286;
    series = series * z + 0.4;
    series = series * z + 0.666666667;
    precise float result =
        float(power) * 0.693359375 + ((f - s * (f - z * series)) - float(power) * 2.12194440e-4);
    return result;
}

// Going through a double rounds the root correctly on every device.
float rn_sqrt(float x) {
#ifdef RN_INEXACT_DOUBLES
    return float(rn_sqrt(double(x)));
#else
    // An error in the double's last bit cannot change the float, so it needs no correction.
    if (rn_is_nan(x) || x < 0.0) return float(rn_not_a_number());
    return x == 0.0 || !rn_is_finite(x) ? x : float(sqrt(double(x)));
#endif
}
