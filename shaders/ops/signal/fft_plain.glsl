// One pass of Stockham's FFT with a thread for each result, and a loop over its terms. It is for
// emulated doubles, with which the unrolled butterflies of fft.comp would take minutes to compile.
uniform int size;
uniform int inner;
uniform int radix;
// The product of the radices of the passes before.
uniform int done;
// The inverse transform conjugates on the way in and out, and scales.
uniform bool conjugates;
uniform dvec2 out_scale;

// e^(-2 pi i k / size), from the host's tables. A long transform has a second one for k's high part.
dvec2 root(int k) {
#if $COARSE
    return times(fine_at(k % fine_size), coarse_at(k / fine_size));
#else
    return fine_at(k);
#endif
}

dvec2 term(int index) {
#if $REAL
    return dvec2(x_at(index), 0);
#else
    return conjugates ? conjugate(x_at(index)) : x_at(index);
#endif
}

dvec2 element(int index) {
    int place = index / inner % size;
    int period = done * radix;
    int source = place / period * done + place % done;
    int first = index + (source - place) * inner;
    dvec2 sum = term(first);
    for (int point = 1; point < radix; ++point) {
        int turn = point * (place % period) % period;
        sum += times(term(first + point * (size / radix) * inner), root(turn * (size / period)));
    }
    if (period == size) sum *= out_scale;
    return sum;
}
