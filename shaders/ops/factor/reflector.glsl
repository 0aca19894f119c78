// The Householder reflector I - tau v v^H that turns a column into (beta, 0, 0, ...), with LAPACK's
// conventions: v starts with 1, beta is real and has the opposite sign to the column's head, and a
// column that already has that form gets the identity.
//
// The column is scaled by a power of two, so that no square overflows or underflows.

struct Reflector {
    number tau;
    number beta;
    // The rest of v is the scaled tail of the column times this.
    number factor;
};

// `tail_size` is that of the largest entry below the head.
real column_scale(number head, real tail_size) { return unit_scale(max(size_of(head), tail_size)); }

// `tail_squares` is the sum of the scaled tail's squared magnitudes.
Reflector reflector(number head, real tail_size, real tail_squares) {
    real scale = column_scale(head, tail_size);
    precise number scaled = head * scale;
    real norm = root(real_part(times(conjugate(scaled), scaled)) + tail_squares);
    bool is_reduced = is_zero(tail_size) && is_zero(imaginary_part(head));
    if (is_reduced || is_zero(norm)) return Reflector(number(0), head, number(0));
    real beta = int(high_word(real_part(head))) < 0 ? norm : -norm;
    number gap = scaled - from_real(beta);
    // The scale is a power of two, so unit_scale inverts it.
    precise real unscaled = beta * unit_scale(scale);
    return Reflector(divided(-gap, divisor(from_real(beta))), from_real(unscaled),
                     divided(from_real(real(1)), divisor(gap)));
}
