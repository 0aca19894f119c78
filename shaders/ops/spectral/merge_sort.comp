// Merges the halves' eigenvalues into D, with a thread for each. z is the last row of the first
// half's eigenvectors, and the first row of the second's.
#include "merge.glsl"

// The elements from one half's eigenvectors to the next's.
uniform int half_stride;

void run_group(int group, int thread) {
    int index = group * threads + thread;
    if (index >= total) return;
    int own_half = index / half_size;
    int column = index % half_size;
    bool second = (own_half & 1) == 1;
    double value = values_at(index);

    int others = (own_half ^ 1) * half_size;
    int low = 0, high = half_size;
    while (low < high) {
        int middle = (low + high) >> 1;
        double rival = values_at(others + middle);
        if (rival < value || (second && rival == value)) low = middle + 1; else high = middle;
    }
    int first = (own_half & ~1) * half_size;
    int entry = first + column + low;
    int row = second ? 0 : half_size - 1;
    double z = vectors_at(own_half * half_stride + row * half_size + column);
    d_of(entry) = value;
    z_of(entry) = second && tear_of(own_half >> 1) < 0.0lf ? -z : z;
    source_of(entry) = index - first;
}
