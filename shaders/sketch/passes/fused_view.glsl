// What one lane of the fused kernel sees of one time level: the rows around the current row, each
// with the lane's four cells and a margin on both sides. In 3-D, a row has several such lines.
//
// Strips read the grid as a torus, so every lane always holds real cells. Where a field does not
// wrap, reads across the seam are replaced here, at every level: lines, whole rows, then columns.

const int rn_margin = $MARGIN;
const int rn_line_cells = 4 + 2 * rn_margin;
const int rn_row_cells = $VIEWLINES * rn_line_cells;
// Where a row of the view has the lane's own cells.
const int rn_own_cells = $VIEWLINES / 2 * rn_line_cells + rn_margin;

// False in a strip that touches no edge, which lets the compiler drop the edge rules there. In
// 3-D, too few strips are clear of the sides, so only the first and last rows count as edges.
bool rn_meets_edges;
// The cell's place among the lane's four.
int rn_slot;

// The offset that a boundary turns `offset` into, for a cell `gap` cells inside the low edge.
int rn_turned(int kind, int gap, int offset) {
    return clamp(kind == RN_MIRROR ? -1 - 2 * gap - offset : -gap, -rn_margin, rn_margin);
}

// Where only one slot can hold the column, the compiler drops the test for the other three.
bool rn_in_column(int x) {
    return ($RANK == 3 || rn_meets_edges) &&
           ($FIXEDSLOTS == 0 || rn_slot == (x & 3)) && rn_cell.x == x;
}

#each NEARBY
$STORED rn_view_$NAME[2 * rn_margin + 1][rn_row_cells];
// The rows that each level keeps in registers: its last view, without the oldest row.
$STORED rn_kept_$NAME[$DEPTH][2 * rn_margin][rn_row_cells];

#if $RANK == 3
// The first of the threads that have this line of the view.
int rn_line_start_$NAME(int line) {
    int offset = line - rn_margin;
#if !$WRAPSY
    offset = rn_move(rn_y, offset, rn_grid.y, rn_low_$NAME.y, rn_high_$NAME.y, false) - rn_y;
#endif
    return clamp(rn_line + offset, 0, $LINES - 1) * $LANES;
}
#endif

void rn_apply_row_edges_$NAME(int row) {
#if !$WRAPSROWS
    if (!rn_meets_edges) return;
#each REACH
    if (row == $GAP) {
        int source = rn_margin + rn_turned(rn_low_$NAME.$DOWN, $GAP, -$FARTHER);
#each X < $ROWCELLS
        rn_view_$NAME[rn_margin - $FARTHER][$X] = rn_low_$NAME.$DOWN == RN_CONSTANT
            ? rn_hold_$NAME($TYPE(rn_below_$NAME.$DOWN)) : rn_view_$NAME[source][$X];
#end
    }
    if (row == rn_grid.$DOWN - 1 - $GAP) {
        int source = rn_margin - rn_turned(rn_high_$NAME.$DOWN, $GAP, -$FARTHER);
#each X < $ROWCELLS
        rn_view_$NAME[rn_margin + $FARTHER][$X] = rn_high_$NAME.$DOWN == RN_CONSTANT
            ? rn_hold_$NAME($TYPE(rn_above_$NAME.$DOWN)) : rn_view_$NAME[source][$X];
#end
    }
#end
#endif
}

$TYPE rn_near_$NAME(ivec3 offset) {
    int row = rn_margin + offset.$DOWN;
    int own = rn_own_cells + rn_slot + ($RANK == 3 ? offset.y * rn_line_cells : 0);
    $STORED value = rn_view_$NAME[row][own + offset.x];
#if !$WRAPSX
#each GAP < $MARGIN
    if (offset.x < -$GAP && rn_in_column($GAP)) {
        value = rn_low_$NAME.x == RN_CONSTANT
            ? rn_hold_$NAME($TYPE(rn_below_$NAME.x))
            : rn_view_$NAME[row][own + rn_turned(rn_low_$NAME.x, $GAP, offset.x)];
    }
    if (offset.x > $GAP && rn_in_column(rn_grid.x - 1 - $GAP)) {
        value = rn_high_$NAME.x == RN_CONSTANT
            ? rn_hold_$NAME($TYPE(rn_above_$NAME.x))
            : rn_view_$NAME[row][own - rn_turned(rn_high_$NAME.x, $GAP, -offset.x)];
    }
#end
#endif
#if $RANK == 3 && $CONSTANTY
    return rn_edged_$NAME(rn_cell, offset, rn_held_$NAME(value));
#else
    return rn_held_$NAME(value);
#endif
}
#end
