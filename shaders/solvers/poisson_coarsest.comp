// Solves a small grid exactly, in one group: it goes over to the operator's eigenvectors along each
// axis in turn, divides by the eigenvalues, and goes back.
#include "poisson_grid.glsl"

// A transform reads one half of this, and writes the other.
shared real values[2 * $CELLS];

// For each axis, `modes` has its eigenvectors as rows, and then a row of their eigenvalues.
ivec3 first_mode() {
    ivec3 counts = size * (size + 1);
    return ivec3(0, counts.x, counts.x + counts.y);
}

void transform(int thread, int axis, bool goes_back, int from) {
    int count = size[axis];
    int stride = axis == 0 ? 1 : axis == 1 ? size.x : size.x * size.y;
    for (int index = thread; index < b_size; index += threads) {
        int own = index / stride % count;
        int line = from + index - own * stride;
        int entry = first_mode()[axis] + (goes_back ? own : own * count);
        real sum = real(0);
        for (int at = 0; at < count; ++at) {
            sum += modes_at(entry + (goes_back ? at * count : at)) * values[line + at * stride];
        }
        values[$CELLS - from + index] = sum;
    }
}

void divide(int thread, int from) {
    for (int index = thread; index < b_size; index += threads) {
        ivec3 entry = first_mode() + size * size + cell_at(index, size);
        real eigenvalue = coupling.w;
#each AXIS < $RANK
        eigenvalue += coupling[$AXIS] * modes_at(entry[$AXIS]);
#end
        values[$CELLS - from + index] =
            eigenvalue > real(0) ? rn_quotient(values[from + index], eigenvalue) : real(0);
    }
}

void run_group(int group, int thread) {
    for (int index = thread; index < b_size; index += threads) values[index] = b_at(index);
    int from = 0;
    for (int stage = 0; stage <= 2 * $RANK; ++stage) {
        memoryBarrierShared();
        barrier();
        if (stage == $RANK) {
            divide(thread, from);
        } else {
            transform(thread, abs(stage - $RANK) - 1, stage > $RANK, from);
        }
        from = $CELLS - from;
    }
    for (int index = thread; index < b_size; index += threads) u_put(index, values[from + index]);
}
