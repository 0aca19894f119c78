// The operators and short functions of a sketch's complex numbers, in one precision. Each result is
// precise here, since NVIDIA's compiler does not carry that into a function.

// No term is fused, so the product commutes, and z * conj(z) is real.
$NUMBER rn_complex_product$F($NUMBER a, $NUMBER b) {
    precise $NUMBER product = a.x * b + a.y * $NUMBER(-b.y, b.x);
    return product;
}

// Smith's method, which divides by the larger part of b first, so that nothing overflows early.
$NUMBER rn_complex_quotient$F($NUMBER a, $NUMBER b) {
    bool is_steep = abs(b.y) > abs(b.x);
    $NUMBER above = is_steep ? $NUMBER(a.y, -a.x) : a;
    $NUMBER below = is_steep ? $NUMBER(b.y, -b.x) : b;
    precise $PART ratio = $DIVIDE(below.y $BY below.x);
    precise $PART size = below.x + below.y * ratio;
    precise $NUMBER sum = above + ratio * $NUMBER(above.y, -above.x);
    precise $NUMBER quotient = $NUMBER($DIVIDE(sum.x $BY size), $DIVIDE(sum.y $BY size));
    return quotient;
}

$NUMBER rn_complex_conj$F($NUMBER z) { return $NUMBER(z.x, -z.y); }

// For a whole power from 0 to 15. With a literal one, only the needed products remain.
$NUMBER rn_complex_whole_power$F($NUMBER z, $NUMBER power) {
    int bits = int(power.x);
    $NUMBER result = (bits & 1) != 0 ? z : $NUMBER(1, 0);
#each BIT < 3
    z = rn_complex_product$F(z, z);
    if ((bits & (2 << $BIT)) != 0)
        result = (bits & ((2 << $BIT) - 1)) != 0 ? rn_complex_product$F(result, z) : z;
#end
    return result;
}
