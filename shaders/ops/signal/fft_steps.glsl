// The steps before and after a complex FFT along one axis. ops/signal/fft.cpp picks one by name.
#define STEP_$STEP
#include "roots.glsl"

// The lengths of the input's and the result's lines, and of the transform that they belong to.
uniform int from_length;
uniform int to_length;
uniform int size;
uniform int inner;
uniform vec2 in_scale;
uniform vec2 out_scale;

int start;

// Reads the input line, padded with zeros.
vec2 value_at(int place) {
    if (place >= from_length) return vec2(0);
#if $REAL
    return vec2(x_at(start + place * inner), 0);
#else
    return x_at(start + place * inner);
#endif
}

// Reads a real signal's full spectrum, of which the input holds the first half.
vec2 symmetric_at(int place) {
    vec2 value = value_at(min(place, size - place));
    return place == 0 || 2 * place == size ? vec2(value.x, 0) : 2 * place < size ? value : conjugate(value);
}

// Bluestein's e^(-pi i k^2 / size).
vec2 chirp(int k) {
    double period = double(2 * size);
    precise double square = double(k) * double(k);
    int rest = int(square - floor(rn_quotient(square, period)) * period);
    return root(rest < 0 ? rest + 2 * size : rest, 2 * size);
}

$RESULT element(int index) {
    int place = index / inner % to_length;
    start = index / inner / to_length * from_length * inner + index % inner;
#if defined(STEP_resize)
    return $RESULT(value_at(place));
#elif defined(STEP_mirror)
    return symmetric_at(place);
#elif defined(STEP_untangle)
    // The input is the transform of the even samples plus i times the odd ones.
    vec2 own = value_at(place % from_length);
    vec2 other = conjugate(value_at((from_length - place) % from_length));
    return 0.5 * (own + other + times(times(own - other, vec2(0, -1)), root(place, size)));
#elif defined(STEP_tangle)
    vec2 own = symmetric_at(place);
    vec2 other = symmetric_at(place + to_length);
    return 0.5 * (own + other + times(times(own - other, vec2(0, 1)), conjugate(root(place, size))));
#elif defined(STEP_chirp)
    return place < size ? times(value_at(place) * in_scale, chirp(place)) * out_scale : vec2(0);
#else
    int distance = min(place, to_length - place);
    return distance < size ? conjugate(chirp(distance)) : vec2(0);
#endif
}
