// Applies `width` row swaps to the team's columns all at once. Member i traces two rows back through
// the swaps to where their values start: row i, and the row that it is swapped with.

uniform int width;
// The target's first row in the whole matrix, from which pivots are counted.
uniform int first_row;

shared int swapped_with[TEAMS * $WIDTH];

// The values that belong in row `member`. The caller stores them.
number tops[$COLUMNS];

void swap_rows(bool moves) {
    int partner = pivots_at(min(member, width - 1), 0) - first_row;
    if (member < width) swapped_with[team * $WIDTH + member] = partner;
    barrier();
    number lows[$COLUMNS];
#each C < $COLUMNS
    tops[$C] = lows[$C] = number(0);
#end
    if (member < width) {
        ivec2 from = ivec2(member, partner);
        for (int j = width - 1; j >= 0; --j) {
            int other = swapped_with[team * $WIDTH + j];
            from.x = from.x == j ? other : from.x == other ? j : from.x;
            from.y = from.y == j ? other : from.y == other ? j : from.y;
        }
#each C < $COLUMNS
        tops[$C] = target_at(from.x, min(column + $C, columns - 1));
        lows[$C] = target_at(from.y, min(column + $C, columns - 1));
#end
    }
    groupMemoryBarrier();
    barrier();
    // Members that have the same partner store the same values.
    if (moves && member < width && partner >= width) {
#each C < $COLUMNS
        if (column + $C < columns) target_put(partner, column + $C, lows[$C]);
#end
    }
}
