// Overloads that let one kernel serve every dtype. A vec2 or dvec2 is a complex number, and an
// ivec2 or uvec2 a 64-bit integer, whose arithmetic is in int64.glsl.
#include "../../compute/doubles.glsl"
#include "../../compute/exact_double.glsl"

bool is_nan(float x) { return rn_is_nan(x); }
bool is_nan(double x) { return rn_is_nan(x); }
bool is_nan(vec2 z) { return is_nan(z.x) || is_nan(z.y); }
bool is_nan(dvec2 z) { return is_nan(z.x) || is_nan(z.y); }
bool is_nan(ivec2 x) { return false; }
bool is_nan(uvec2 x) { return false; }
bool is_nan(int x) { return false; }
bool is_nan(uint x) { return false; }

// llvmpipe 26 would turn a plainer test of the bits into a comparison of floats, which flushes.
bool is_nonzero(float x) { return (floatBitsToUint(x) & 0xffffu) + (floatBitsToUint(x) << 1 >> 17) != 0u; }
bool is_nonzero(double x) { return rn_magnitude_word(unpackDouble2x32(x)) != 0u; }
bool is_nonzero(vec2 z) { return is_nonzero(z.x) || is_nonzero(z.y); }
bool is_nonzero(dvec2 z) { return is_nonzero(z.x) || is_nonzero(z.y); }
bool is_nonzero(ivec2 x) { return x != ivec2(0); }
bool is_nonzero(uvec2 x) { return x != uvec2(0); }
bool is_nonzero(int x) { return x != 0; }
bool is_nonzero(uint x) { return x != 0u; }

float times(float a, float b) { return a * b; }
double times(double a, double b) { return a * b; }
vec2 times(vec2 a, vec2 b) { return vec2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }
dvec2 times(dvec2 a, dvec2 b) { return dvec2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }
vec2 conjugate(vec2 z) { return vec2(z.x, -z.y); }
dvec2 conjugate(dvec2 z) { return dvec2(z.x, -z.y); }

// Kernels never apply / or sqrt to a double (see doubles.glsl), so floats get the same functions.
float rn_quotient(float a, float b) { return a / b; }
float rn_root(float a) { return sqrt(a); }

// Divides a sum by its number of terms.
float rn_mean(float sum, int count) { return sum / float(count); }
vec2 rn_mean(vec2 sum, int count) { return sum / float(count); }
double rn_mean(double sum, int count) { return rn_quotient(sum, double(count)); }
dvec2 rn_mean(dvec2 sum, int count) { return dvec2(rn_mean(sum.x, count), rn_mean(sum.y, count)); }

// Converts a sum to the result's type. An integer that does not fit raises the alarm.
float exact_float(float sum) { return sum; }
float exact_float(double sum) { return float(sum); }
double exact_double(double sum) { return sum; }
vec2 exact_vec2(vec2 sum) { return sum; }
vec2 exact_vec2(dvec2 sum) { return vec2(sum); }
int exact_int(double sum) {
    if (sum < -2147483648.5lf || sum > 2147483647.5lf) raise_alarm();
    return int(sum);
}
uint exact_uint(double sum) {
    if (sum > 4294967295.5lf) raise_alarm();
    return uint(sum);
}
// Raises the alarm for an integer sum near 2^53, past which a double is no longer exact.
double still_whole(double sum) {
    if (abs(sum) >= 9.0e15lf) raise_alarm();
    return sum;
}

// Keys that order as NumPy sorts: -0 with 0, and every NaN last. x is the high word.
uvec2 key_of(uint x) { return uvec2(x, 0); }
uvec2 key_of(int x) { return uvec2(uint(x) ^ 0x80000000u, 0); }
uvec2 key_of(uvec2 x) { return x.yx; }
uvec2 key_of(ivec2 x) { return uvec2(uint(x.y) ^ 0x80000000u, x.x); }
uvec2 key_of(float x) {
    uint bits = is_nonzero(x) ? floatBitsToUint(x) : 0u;
    return uvec2(is_nan(x) ? ~0u : bits >= 0x80000000u ? ~bits : bits | 0x80000000u, 0);
}
uvec2 key_of(double x) {
    uvec2 bits = is_nonzero(x) ? unpackDouble2x32(x).yx : uvec2(0);
    return is_nan(x) ? uvec2(~0u) : bits.x >= 0x80000000u ? ~bits : bits | uvec2(0x80000000u, 0);
}
bool key_less(uvec2 a, uvec2 b) { return a.x < b.x || (a.x == b.x && a.y < b.y); }

// Compares elements that are not NaN. Reals go by their bits, since a device may flush subnormals.
int rn_float_rank(float x) {
    int bits = floatBitsToInt(x);
    return bits < 0 ? -(bits & 0x7fffffff) : bits;
}
bool is_below(float a, float b) { return rn_float_rank(a) < rn_float_rank(b); }
bool is_level(float a, float b) { return rn_float_rank(a) == rn_float_rank(b); }
#ifdef RN_KEEPS_SUBNORMAL_DOUBLES
bool is_below(double a, double b) { return a < b; }
bool is_level(double a, double b) { return a == b; }
#else
bool is_below(double a, double b) { return rn_ranks_below(a, b); }
bool is_level(double a, double b) { return rn_double_rank(a) == rn_double_rank(b); }
#endif
bool is_below(int a, int b) { return a < b; }
bool is_below(uint a, uint b) { return a < b; }
bool is_level(int a, int b) { return a == b; }
bool is_level(uint a, uint b) { return a == b; }
bool is_level(vec2 a, vec2 b) { return is_level(a.x, b.x) && is_level(a.y, b.y); }
bool is_level(dvec2 a, dvec2 b) { return is_level(a.x, b.x) && is_level(a.y, b.y); }
