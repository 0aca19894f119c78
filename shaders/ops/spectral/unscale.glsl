// The values of a matrix as it was given, from those of the scaled one.

uniform int size;

number element(int index) {
    int scale = scales_at(index / size);
    if (scale >= infinite_scale) return narrowed(dvec2(rn_not_a_number()));
#if $COMPLEX
    dvec2 value = values_at(index);
#else
    dvec2 value = dvec2(values_at(index), 0);
#endif
    return narrowed(without_negative_zeros(times_two_to(value, power_of_scale(scale))));
}
