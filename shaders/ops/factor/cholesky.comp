// The Cholesky factor of a block of up to WIDTH rows, in place in its lower triangle. Member i keeps
// row i in registers. Each step stores one column and shifts the rest left, so that the loop's code
// is the same for every step.

uniform int size;

number cells[$WIDTH];

shared real pivot[TEAMS];
// The spare entries are read for cells right of the diagonal, which are never used.
shared number finished[$THREADS + $WIDTH];

void run_team() {
    int row = min(member, size - 1);
#each C < $WIDTH
    cells[$C] = block_at(row, min($C, row));
#end
    for (int j = 0; j < size; ++j) {
        if (member == j) pivot[team] = real_part(cells[0]);
        barrier();
        real square = pivot[team];
        if (member == j && !is_nan(square) && square <= real(0)) fail();
        number diagonal = from_real(root(square));
        number own = member == j ? diagonal : divided(cells[0], divisor(diagonal));
        finished[thread] = own;
        if (member >= j && member < size) block_put(member, j, own);
        barrier();
#each C < $WIDTH
#if $C > 0
        cells[$C - 1] = cells[$C] - times(own, conjugate(finished[team * $TEAM + j + $C]));
#endif
#end
    }
}
