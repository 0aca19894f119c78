// The long functions of a sketch's complex numbers, in one precision. They follow
// complex_arithmetic.glsl and the real functions. On the branch cut along the negative axis, the
// sign of a zero picks the side.

// An even power of two that brings z to where its square neither overflows nor vanishes.
int rn_complex_scaling$F($NUMBER z) {
    $PART largest = max(abs(z.x), abs(z.y));
    return $RESCALING * (int(largest < $NEAR) - int(largest > $FAR));
}

$PART rn_complex_abs$F($NUMBER z) {
    int power = rn_complex_scaling$F(z);
    precise $NUMBER scaled = z * rn_two_to$F(power);
    precise $PART size = $ROOT(scaled.x * scaled.x + scaled.y * scaled.y) * rn_two_to$F(-power);
    return size;
}

$PART rn_complex_arg$F($NUMBER z) { return rn_arctan2$F(z.y, z.x); }

$NUMBER rn_complex_sqrt$F($NUMBER z) {
    int power = rn_complex_scaling$F(z);
    precise $NUMBER scaled = abs(z) * rn_two_to$F(power);
    precise $PART large =
        $ROOT($PART(0.5) * (scaled.x + rn_complex_abs$F(scaled))) * rn_two_to$F(-power / 2);
    precise $PART small = large == $PART(0) ? large : $DIVIDE(abs(z.y) $BY (large + large));
    $NUMBER root = z.x < $PART(0) ? $NUMBER(small, large) : $NUMBER(large, small);
    return $NUMBER(root.x, rn_with_sign(root.y, rn_is_negative(z.y)));
}

// The cosine and the sine, from one reduction of the angle.
$NUMBER rn_complex_phase$F($PART angle) {
    int quadrant;
    $PART rest = rn_reduced_angle$F(abs(angle), quadrant);
    $PART sine = rn_sine_at$F(rest, rn_is_negative(angle) ? quadrant + 2 : quadrant);
    return rn_is_finite(angle) ? $NUMBER(rn_sine_at$F(rest, quadrant + 1), sine) : $NUMBER($NAN);
}

$NUMBER rn_complex_exp$F($NUMBER z) {
    precise $NUMBER result = rn_exp$F(z.x) * rn_complex_phase$F(z.y);
    return result;
}

// Near the unit circle log|z| is small, and needs the square of |z| in twice the digits.
$NUMBER rn_complex_log$F($NUMBER z) {
    int power = rn_complex_scaling$F(z);
    precise $NUMBER scaled = z * rn_two_to$F(power);
    $NUMBER first = rn_exact_product$F(scaled.x, scaled.x);
    $NUMBER second = rn_exact_product$F(scaled.y, scaled.y);
    $NUMBER square = rn_exact_sum$F(first.x, second.x);
    precise $PART lost = $DIVIDE((square.y + (first.y + second.y)) $BY square.x);
    precise $PART size = $PART(0.5) * (rn_log$F(square.x) + (rn_is_finite(lost) ? lost : $PART(0))) -
                         $PART(power) * $LOGTWO;
    return $NUMBER(size, rn_complex_arg$F(z));
}

// A small whole power is multiplied out, which is exact where it can be.
$NUMBER rn_complex_pow$F($NUMBER z, $NUMBER power) {
    $NUMBER result = $NUMBER(0);
    if (power.y == $PART(0) && abs(power.x) < $PART(16) && floor(power.x) == power.x) {
        result = rn_complex_whole_power$F(z, abs(power));
        if (power.x < $PART(0)) result = rn_complex_quotient$F($NUMBER(1, 0), result);
    } else if (z != $NUMBER(0) || !(power.x > $PART(0))) {
        result = rn_complex_exp$F(rn_complex_product$F(power, rn_complex_log$F(z)));
    }
    return result;
}

$NUMBER rn_complex_sinh$F($NUMBER z) {
    precise $NUMBER result = $NUMBER(rn_sinh$F(z.x), rn_cosh$F(z.x)) * rn_complex_phase$F(z.y);
    return result;
}

$NUMBER rn_complex_cosh$F($NUMBER z) {
    precise $NUMBER result = $NUMBER(rn_cosh$F(z.x), rn_sinh$F(z.x)) * rn_complex_phase$F(z.y);
    return result;
}

// From 20 on, the result is 1 to a double's precision, and the squares could overflow.
$NUMBER rn_complex_tanh$F($NUMBER z) {
    $PART x = abs(z.x) > $PART(20) ? sign(z.x) * $PART(20) : z.x;
    $PART odd = rn_sinh$F(x);
    $NUMBER phase = rn_complex_phase$F(z.y);
    precise $PART below = odd * odd + phase.x * phase.x;
    precise $NUMBER result =
        $NUMBER($DIVIDE((odd * rn_cosh$F(x)) $BY below), $DIVIDE((phase.x * phase.y) $BY below));
    return result;
}

$NUMBER rn_complex_sin$F($NUMBER z) { return rn_complex_sinh$F(z.yx).yx; }
$NUMBER rn_complex_cos$F($NUMBER z) { return rn_complex_cosh$F($NUMBER(-z.y, z.x)); }
$NUMBER rn_complex_tan$F($NUMBER z) { return rn_complex_tanh$F(z.yx).yx; }
