// One step of the reduction to Hessenberg form. STAGE 0 has a thread for each matrix, and finds the
// reflector that clears the pivot column below the subdiagonal. STAGE 1 applies it to each column
// of h. STAGE 2 applies it to each row of h, and of the Schur vectors, which `basis` holds
// transposed. `reflectors` holds v past the pivot, and tau at it.
#include "reflector.glsl"

uniform int size;
uniform int pivot;
uniform bool with_vectors;

void run_group(int group, int thread) {
    int index = group * threads + thread;
#if $STAGE == 0
    if (index >= reflectors_size / size) return;
    int column = index * size * size + pivot;
    double largest = 0.0lf;
    for (int row = pivot + 1; row < size; ++row) {
        largest = max(largest, larger_part(widened(h_at(column + row * size))));
    }
    int power = exponent_of(largest);
    double tail = 0.0lf;
    for (int row = pivot + 2; row < size; ++row) {
        dvec2 value = times_two_to(widened(h_at(column + row * size)), -power);
        tail += dot(value, value);
    }
    dvec2 head = times_two_to(widened(h_at(column + (pivot + 1) * size)), -power);
    Reflector reflector = reflector_of(head, tail);
    reflectors_put(index * size + pivot, narrowed(reflector.tau));
    reflectors_put(index * size + pivot + 1, narrowed(dvec2(1, 0)));
    h_put(column + (pivot + 1) * size, narrowed(dvec2(times_two_to(reflector.beta, power), 0)));
    for (int row = pivot + 2; row < size; ++row) {
        dvec2 value = times_two_to(widened(h_at(column + row * size)), -power);
        reflectors_put(index * size + row, narrowed(times(value, reflector.scale)));
        h_put(column + row * size, number(0));
    }
#else
    if (index >= reflectors_size) return;
    int own = index % size;
    int v = index - own;
    int column = v * size + own;
    number tau = reflectors_at(v + pivot);
    if (!is_nonzero(tau)) return;
    number sum = number(0);
#if $STAGE == 1
    if (own <= pivot) return;
    for (int at = pivot + 1; at < size; ++at) {
        sum += times(conjugate(reflectors_at(v + at)), h_at(column + at * size));
    }
    sum = times(conjugate(tau), sum);
    for (int at = pivot + 1; at < size; ++at) {
        h_data[column + at * size] -= times(reflectors_at(v + at), sum);
    }
#else
    number basis_sum = number(0);
    for (int at = pivot + 1; at < size; ++at) {
        sum += times(h_at(index * size + at), reflectors_at(v + at));
        if (with_vectors) basis_sum += times(basis_at(column + at * size), reflectors_at(v + at));
    }
    for (int at = pivot + 1; at < size; ++at) {
        number factor = times(tau, conjugate(reflectors_at(v + at)));
        h_data[index * size + at] -= times(sum, factor);
        if (with_vectors) basis_data[column + at * size] -= times(basis_sum, factor);
    }
#endif
#endif
}
