// The error function and its complement for floats. It follows float_math.glsl, and double_erf.glsl
// explains the method.

float rn_small_erff(float x) {
    precise float z = x * x;
    precise float series = fma(7.87587506e-05, z, -0.000801686429);
    series = fma(series, z, 0.00518908742);
    series = fma(series, z, -0.026854212);
    series = fma(series, z, 0.112835947);
    series = fma(series, z, -0.376126267);
    series = fma(series, z, 0.128379166);
    // A product that is rounded on its own could be subnormal, and flushed.
    series = x < 1e-30 ? x * 1.12837917 : fma(series, x, x);
    return series;
}

float rn_erfc_tailf(float x) {
    x = min(x, 10.5);
    precise float t = (x - 2.0) / (x + 2.0);
    precise float series = fma(-0.000236224934, t, -0.00125841515);
    series = fma(series, t, 0.00115602727);
    series = fma(series, t, 0.0086538272);
    series = fma(series, t, -0.00800858811);
    series = fma(series, t, -0.0542100243);
    series = fma(series, t, 0.164049081);
    series = fma(series, t, -0.166030915);
    series = fma(series, t, -0.0927637751);
    series = fma(series, t, 0.276978386);
    vec2 square = rn_exact_productf(x, x);
    int power;
    float part = rn_reduced_expf(-square.x, -square.y, power);
    precise float result = rn_scaledf(fma(part, series, part + series), power) / fma(2.0, x, 1.0);
    return result;
}

float rn_erff(float x) {
    precise float size = abs(x) < 1.0 ? rn_small_erff(abs(x)) : 1.0 - rn_erfc_tailf(abs(x));
    return rn_is_nan(x) ? x : rn_with_sign(size, rn_is_negative(x));
}

float rn_erfcf(float x) {
    precise float result = abs(x) < 0.5 ? 1.0 - rn_small_erff(abs(x)) : rn_erfc_tailf(abs(x));
    result = x < 0.0 ? 2.0 - result : result;
    return rn_is_nan(x) ? x : result;
}
