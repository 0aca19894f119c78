// The standard normal distribution, in the includer's `real`. Both tails keep their relative
// accuracy.

#if $DOUBLE
#include "../ops/kernel/math.glsl"
#define real_exp rn_exp
#define real_log rn_log
#else
#define real_exp exp
#define real_log log
#endif

real normal_density(real x) { return real(0.39894228040143268lf) * real_exp(-0.5 * x * x); }

// Mills' ratio: the upper tail divided by the density, for x >= 0. Divided by t it is smooth on 0
// <= t <= 1, and the polynomials interpolate that at Chebyshev points.
real mills_ratio(real x) {
    real t = rn_quotient(real(4), 4.0 + x);
    real s = 2.0 * t - 1.0;
#if $DOUBLE
    real sum = 2.2031335104061237e-10lf;
    sum = sum * s + 7.3582746904086338e-11lf;
    sum = sum * s - 2.3800697786003643e-9lf;
    sum = sum * s + 3.7731045465354579e-10lf;
    sum = sum * s + 1.3538566795289981e-8lf;
    sum = sum * s - 1.120580174625131e-8lf;
    sum = sum * s - 5.460247665840158e-8lf;
    sum = sum * s + 1.0015657274002287e-7lf;
    sum = sum * s + 1.7090041700507306e-7lf;
    sum = sum * s - 6.4221853413443812e-7lf;
    sum = sum * s - 3.9479234056270746e-7lf;
    sum = sum * s + 3.7108368132980363e-6lf;
    sum = sum * s + 4.4914166351915684e-7lf;
    sum = sum * s - 2.2023939481145804e-5lf;
    sum = sum * s - 1.1958278046027744e-6lf;
    sum = sum * s + 0.00014481732780959494lf;
    sum = sum * s + 8.3561156118957311e-5lf;
    sum = sum * s - 0.00102196392054851lf;
    sum = sum * s - 0.0021805738187783715lf;
    sum = sum * s + 0.0047251127154486525lf;
    sum = sum * s + 0.037847940578122273lf;
    sum = sum * s + 0.11688524074958231lf;
    sum = sum * s + 0.24260238871689686lf;
    sum = sum * s + 0.38094272770499587lf;
    sum = sum * s + 0.47330476582712134lf;
#else
    real sum = -1.04859491e-6;
    sum = sum * s + 9.8461333e-5;
    sum = sum * s + 8.36651371e-5;
    sum = sum * s - 0.000979676234;
    sum = sum * s - 0.00218066062;
    sum = sum * s + 0.0047073802;
    sum = sum * s + 0.0378479593;
    sum = sum * s + 0.116888341;
    sum = sum * s + 0.242602388;
    sum = sum * s + 0.380942574;
    sum = sum * s + 0.473304766;
#endif
    return t * sum;
}

// The probabilities of lying below and above x.
void normal_sides(real x, real density, out real below, out real above) {
    real tail = density * mills_ratio(abs(x));
    below = x < 0.0 ? tail : 1.0 - tail;
    above = x < 0.0 ? 1.0 - tail : tail;
}
