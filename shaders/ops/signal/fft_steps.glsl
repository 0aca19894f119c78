// The steps before and after a complex FFT along one axis. ops/signal/fft.cpp picks one by name.
#define STEP_$STEP
#include "roots.glsl"

// The lengths of the input's and the result's lines, and of the transform that they belong to.
uniform int from_length;
uniform int to_length;
uniform int size;
uniform int inner;
// pi / (2 size)
uniform $PART unit;
uniform $COMPLEX in_scale;
uniform $COMPLEX out_scale;

int start;

// Reads the input line, padded with zeros.
$COMPLEX value_at(int place) {
    if (place >= from_length) return $COMPLEX(0);
#if $REAL
    return $COMPLEX(x_at(start + place * inner), 0);
#else
    return x_at(start + place * inner);
#endif
}

// Bluestein's e^(-pi i k^2 / size).
$COMPLEX chirp(int k) {
    // k^2 modulo 2 * size. Each float estimate of the quotient leaves a remainder that fits 32 bits.
    uint period = uint(2 * size);
    uint upper = uint(k) >> 13, lower = uint(k) & 0x1fffu;
    int part = int(uint(k) * upper - uint(float(k) * float(upper) / float(period) + 0.5) * period);
    float estimate = (float(part) * 8192.0 + float(k) * float(lower)) / float(period);
    int rest = int(uint(part) * 8192u + uint(k) * lower - uint(int(roundEven(estimate))) * period);
    return root(rest < 0 ? rest + 2 * size : rest, 2 * size, 0.5 * unit);
}

$RESULT element(int index) {
    int place = index / inner % to_length;
    start = index / inner / to_length * from_length * inner + index % inner;
#if defined(STEP_resize)
    return $RESULT(value_at(place));
#elif defined(STEP_mirror)
    // The input is the first half of a real signal's spectrum.
    $COMPLEX value = value_at(min(place, size - place));
    if (place == 0 || 2 * place == size) value.y = 0.0;
    return 2 * place > size ? conjugate(value) : value;
#elif defined(STEP_untangle)
    $COMPLEX own = value_at(place % from_length);
    $COMPLEX opposite = value_at((from_length - place) % from_length);
    untangle(own, opposite, root(place, size, unit));
    return own;
#elif defined(STEP_tangle)
    return tangled(place, value_at(place), value_at(to_length - place), root(place, size, unit));
#elif defined(STEP_chirp)
    return place < size ? times(value_at(place) * in_scale, chirp(place)) * out_scale : $COMPLEX(0);
#else
    int distance = min(place, to_length - place);
    return distance < size ? conjugate(chirp(distance)) : $COMPLEX(0);
#endif
}
