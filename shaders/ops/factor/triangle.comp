// Solves a triangle of up to TEAM rows for the target's columns, in place. An upper triangle is a
// lower one with its rows and columns taken in reverse.
#include "substitute.glsl"

uniform int size;
uniform bool is_upper;

int row_of(int index) { return is_upper ? size - 1 - index : index; }
number coefficient(int j) { return triangle_at(row_of(member), row_of(j)); }

number own_diagonal;
Divisor by_diagonal;

// DIAGONAL is a value of the enum Diagonal: ones, divides or multiplies.
number finish(number value) {
#if $DIAGONAL == 0
    return value;
#elif $DIAGONAL == 1
    return divided(value, by_diagonal);
#else
    return times_tau(own_diagonal, value);
#endif
}

void run_team() {
    int row = row_of(min(member, size - 1));
    own_diagonal = diagonal_at(row, 0);
    by_diagonal = divisor(own_diagonal);
    if (is_zero(own_diagonal)) fail();
#each C < $COLUMNS
    x[$C] = target_at(row, min(column + $C, columns - 1));
#end
    substitute(size);
#each C < $COLUMNS
    if (member < size && column + $C < columns) target_put(row, column + $C, x[$C]);
#end
}
