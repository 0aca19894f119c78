// The error function and its complement for doubles. It follows double_math.glsl. Each polynomial
// interpolates its function at the Chebyshev nodes of its range.

// For x from 0 to 1. The polynomial is erf(x) / x - 1, in the square of x.
double rn_small_erf(double x) {
    precise double series = rn_series(
        5.957176147748911e-11lf, x * x, 12,
        dvec4(-1.1372848856791674e-09lf, 1.4659775274047436e-08lf, -1.6350312701054695e-07lf, 1.6461000484121368e-06lf),
        dvec4(-1.4925595266831182e-05lf, 0.0001205533111164271lf, -0.000854832698083379lf, 0.0052239776248180145lf),
        dvec4(-0.026866170645076792lf, 0.11283791670954879lf, -0.3761263890318375lf, 0.1283791670955126lf));
    // A product that is rounded on its own could be subnormal, and flushed.
    series = x < 1e-300lf ? x * 1.1283791670955126lf : fma(series, x, x);
    return series;
}

// erfc(x) for x from 0.5 on. The polynomial is (1 + 2x) exp(x^2) erfc(x) - 1, which stays between
// 0.1 and 0.3. The exponential would magnify the rounding of x^2, so that is kept in two doubles.
double rn_erfc_tail(double x) {
    x = min(x, 28.0lf);
    precise double t = rn_quotient(x - 4.0lf, x + 4.0lf);
    precise double series = rn_series(
        1.97176567650498e-09lf, t, 12,
        dvec4(-9.652213521087606e-09lf, -1.840667105140397e-08lf, 1.03256669073015e-07lf, 7.540467350144586e-08lf),
        dvec4(-8.195085083459565e-07lf, 2.9313186423696087e-07lf, 5.706494720146254e-06lf, -1.1221668942295945e-05lf),
        dvec4(-2.4398057333996413e-05lf, 0.00015062155590137163lf, -0.00019925696553927866lf, -0.0007577732634973155lf));
    series = rn_series(
        series, t, 10,
        dvec4(0.00503197001856426lf, -0.016197734061059108lf, 0.03716751553379472lf, -0.06633036581196795lf),
        dvec4(0.09373283499853434lf, -0.1010390660363143lf, 0.06809705425468844lf, 0.015379652102619901lf),
        dvec4(-0.1396211168405625lf, 0.2329951186255525lf, 0, 0));
    dvec2 square = rn_exact_product(x, x);
    int power;
    double part = rn_reduced_exp(-square.x, -square.y, power);
    precise double result = rn_quotient(1.0lf + fma(part, series, part + series), 1.0lf + 2.0lf * x);
    result = (result * rn_two_to(power >> 1)) * rn_two_to(power - (power >> 1));
    return result;
}

double rn_erf(double x) {
    precise double size = abs(x) < 1.0lf ? rn_small_erf(abs(x)) : 1.0lf - rn_erfc_tail(abs(x));
    return rn_is_nan(x) ? x : rn_with_sign(size, rn_is_negative(x));
}

double rn_erfc(double x) {
    precise double result = abs(x) < 0.5lf ? 1.0lf - rn_small_erf(abs(x)) : rn_erfc_tail(abs(x));
    result = x < 0.0lf ? 2.0lf - result : result;
    return rn_is_nan(x) ? x : result;
}
