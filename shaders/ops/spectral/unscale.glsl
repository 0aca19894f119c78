// The values of a matrix as it was given, from those of the scaled one.

uniform int size;

number element(int index) {
    int scale = scales_at(index / size);
    if (scale >= infinite_scale) return narrowed(dvec2(rn_not_a_number()));
#if $COMPLEX
    return narrowed(times_two_to(values_at(index), power_of_scale(scale)));
#else
    return number(times_two_to(values_at(index), power_of_scale(scale)));
#endif
}
