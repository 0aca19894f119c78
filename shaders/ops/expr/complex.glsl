// The functions of expressions on complex numbers.
RN_ARITHMETIC(vec2)
RN_ARITHMETIC(dvec2)

vec2 rn_multiply(vec2 a, vec2 b) { return times(a, b); }
dvec2 rn_multiply(dvec2 a, dvec2 b) { return times(a, b); }
dvec2 rn_divide(dvec2 a, dvec2 b) {
    dvec2 product = times(a, conjugate(b));
    double square = dot(b, b);
    return dvec2(rn_quotient(product.x, square), rn_quotient(product.y, square));
}
double rn_absolute(dvec2 z) { return rn_sqrt(dot(z, z)); }
double rn_real(dvec2 z) { return z.x; }
double rn_imag(dvec2 z) { return z.y; }
double rn_angle(dvec2 z) { return rn_arctan2(z.y, z.x); }
dvec2 rn_conj(dvec2 z) { return conjugate(z); }
vec2 rn_exp(vec2 z) { return rn_exp(z.x) * vec2(rn_cos(z.y), rn_sin(z.y)); }
dvec2 rn_exp(dvec2 z) { return rn_exp(z.x) * dvec2(rn_cos(z.y), rn_sin(z.y)); }
bool rn_isfinite(dvec2 z) { return rn_is_finite(z); }
