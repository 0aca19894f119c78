// LU with partial pivoting of a panel of up to WIDTH columns, which one team keeps in registers:
// ROWS rows to a member. Rows never move between threads; a swap changes only their `places`.
// Each step rotates the cells of a row left, so that the column to eliminate is always in cell 0,
// and the finished multipliers come back in from the right. A pivot row is final, and is stored.
#include "team_max.glsl"

uniform int rows;
uniform int width;
// The panel's first row in the whole matrix, from which pivots are counted.
uniform int first_row;

number cells[$ROWS * $WIDTH];
// Where each row belongs after the swaps so far; -1 past the panel's end.
int places[$ROWS];

shared number pivot_rows[TEAMS * $WIDTH];
#define pivot_row(cell) pivot_rows[team * $WIDTH + (cell)]

// The column that a cell holds after j steps.
int column_in(int cell, int j) { return (cell + j) & ($WIDTH - 1); }

void load_panel() {
#each R < $ROWS
    places[$R] = member + $R * $TEAM < rows ? member + $R * $TEAM : -1;
#each C < $WIDTH
    cells[$R * $WIDTH + $C] = panel_at(max(places[$R], 0), min($C, width - 1));
#end
#end
}

void choose_pivot(int j) {
    Candidate best = Candidate(0);
#each R < $ROWS
    if (places[$R] >= j) best = larger(best, candidate(size_of(cells[$R * $WIDTH]), places[$R]));
#end
    int pivot = row_in(team_max(best));
#each R < $ROWS
    if (places[$R] == pivot) {
#each C < $WIDTH
        pivot_row($C) = cells[$R * $WIDTH + $C];
#end
    }
    places[$R] = places[$R] == pivot ? j : places[$R] == j ? pivot : places[$R];
#end
    barrier();
    if (member == 0) pivots_put(j, 0, first_row + pivot);
    if (member < $WIDTH && column_in(member, j) < width) panel_put(j, column_in(member, j), pivot_row(member));
}

void eliminate(int j) {
    // Below a pivot of 0 there are only zeros, which stay as they are.
    Divisor by_pivot = divisor(is_zero(pivot_row(0)) ? from_real(real(1)) : pivot_row(0));
#each R < $ROWS
    number multiplier$R = divided(cells[$R * $WIDTH], by_pivot);
#end
#each C < $WIDTH
#if $C > 0
    number above$C = pivot_row($C);
    if ($C + j >= $WIDTH) above$C = number(0);
#each R < $ROWS
    cells[$R * $WIDTH + $C - 1] = cells[$R * $WIDTH + $C] - times(multiplier$R, above$C);
#end
#endif
#end
#each R < $ROWS
    cells[$R * $WIDTH + $WIDTH - 1] = multiplier$R;
#end
}

void run_team() {
    load_panel();
    for (int j = 0; j < width; ++j) {
        choose_pivot(j);
        eliminate(j);
    }
#each R < $ROWS
    if (places[$R] >= width) {
#each C < $WIDTH
        if (column_in($C, width) < width) panel_put(places[$R], column_in($C, width), cells[$R * $WIDTH + $C]);
#end
    }
#end
}
