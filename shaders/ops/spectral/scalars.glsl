// The matrices hold `number`s. What is worked out once for a row or a rotation is a complex double,
// whatever their dtype.
#define number $NUMBER
#define real $REAL

const double double_epsilon = 2.220446049250313e-16lf;
const double epsilon = $DOUBLE == 1 ? double_epsilon : 1.1920928955078125e-7lf;

float conjugate(float x) { return x; }
double conjugate(double x) { return x; }

#if $COMPLEX
dvec2 widened(number x) { return dvec2(x); }
number narrowed(dvec2 z) { return number(z); }
#else
dvec2 widened(number x) { return dvec2(x, 0); }
number narrowed(dvec2 z) { return number(z.x); }
#endif

double larger_part(dvec2 z) { return max(abs(z.x), abs(z.y)); }
double sum_of_parts(dvec2 z) { return abs(z.x) + abs(z.y); }
double reciprocal(double x) { return rn_quotient(1.0lf, x); }

// Dividing x by 2 to this power leaves less than 1, and unless x is subnormal at least 1/2.
int exponent_of(double x) { return int(unpackDouble2x32(x).y >> 20 & 0x7ffu) - 1022; }

#ifdef RN_SHORT_CODE
// Scales exactly, in the bits, which is far shorter than emulated products.
double times_two_to(double x, int power) {
    uvec2 words = unpackDouble2x32(x);
    int exponent;
    uvec2 digits = rn_wide_left(rn_significand(words, exponent), 10);
    exponent += power;
    uvec2 size = rn_rounded_or_subnormal_words(digits, exponent);
    bool is_ordinary = rn_magnitude_word(words) - 1u < rn_infinite_word - 1u;
    return is_ordinary ? packDouble2x32(size | uvec2(0, words.y & 0x80000000u)) : x;
}
dvec2 times_two_to(dvec2 z, int power) { return dvec2(times_two_to(z.x, power), times_two_to(z.y, power)); }
#else
// Scales exactly. It takes two steps, since 2 to the whole power may not be a double.
dvec2 times_two_to(dvec2 z, int power) {
    int part = power >> 1;
    precise dvec2 scaled = z * packDouble2x32(uvec2(0, (part + 1023) << 20));
    scaled *= packDouble2x32(uvec2(0, (power - part + 1023) << 20));
    return scaled;
}
double times_two_to(double x, int power) { return times_two_to(dvec2(x, 0), power).x; }
#endif

dvec2 complex_quotient(dvec2 a, dvec2 b) {
    int power = exponent_of(larger_part(b));
    b = times_two_to(b, -power);
    dvec2 above = times(times_two_to(a, -power), conjugate(b));
    return dvec2(rn_quotient(above.x, dot(b, b)), rn_quotient(above.y, dot(b, b)));
}

// A zero's sign would be an accident, and in a real eigenvalue's imaginary part it would choose the
// branch of a root or a logarithm.
dvec2 without_negative_zeros(dvec2 z) {
    double zero = rn_from_words(0u, 0u);
    return dvec2(z.x == 0.0lf ? zero : z.x, z.y == 0.0lf ? zero : z.y);
}

// A matrix's scale is the exponent field of its largest part as a double, or one of these.
// They must match stacks.hpp.
const int infinite_scale = 2047;
const int failed_scale = 2048;
int power_of_scale(int scale) { return scale - 1022; }
