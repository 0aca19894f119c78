// What one lane of the fused kernel sees of one time level: the rows around the row in hand, each
// with the lane's four cells and a margin on both sides.
//
// Strips read the grid as a torus, so every lane always holds real cells. Where a field does not
// wrap, reads across the seam are replaced here, at every level: first whole rows, then columns.

const int rn_margin = $MARGIN;
const int rn_row_cells = 4 + 2 * rn_margin;

// False in a strip that touches no edge, which lets the compiler drop the edge rules there.
bool rn_meets_edges;
// The cell's place among the lane's four.
int rn_slot;

// The offset that stands for `offset`, seen from a cell `gap` cells inside the low edge.
int rn_turned(int kind, int gap, int offset) {
    return clamp(kind == RN_MIRROR ? -1 - 2 * gap - offset : -gap, -rn_margin, rn_margin);
}

#each NEARBY
$STORED rn_view_$NAME[2 * rn_margin + 1][rn_row_cells];

void rn_apply_row_edges_$NAME(int y) {
#if !$WRAPSY
    if (!rn_meets_edges) return;
#each REACH
    if (y == $GAP) {
        int source = rn_margin + rn_turned(rn_low_$NAME.y, $GAP, -$FARTHER);
#each X < $ROWCELLS
        rn_view_$NAME[rn_margin - $FARTHER][$X] =
            rn_low_$NAME.y == RN_CONSTANT ? rn_hold_$NAME($TYPE(rn_below_$NAME.y))
                                           : rn_view_$NAME[source][$X];
#end
    }
    if (y == rn_grid.y - 1 - $GAP) {
        int source = rn_margin - rn_turned(rn_high_$NAME.y, $GAP, -$FARTHER);
#each X < $ROWCELLS
        rn_view_$NAME[rn_margin + $FARTHER][$X] =
            rn_high_$NAME.y == RN_CONSTANT ? rn_hold_$NAME($TYPE(rn_above_$NAME.y))
                                           : rn_view_$NAME[source][$X];
#end
    }
#end
#endif
}

$TYPE rn_near_$NAME(ivec3 offset) {
    int row = rn_margin + offset.y;
    int own = rn_margin + rn_slot;
    $STORED value = rn_view_$NAME[row][own + offset.x];
#if !$WRAPSX
#each GAP < $MARGIN
    if (rn_meets_edges && offset.x < -$GAP && rn_cell.x == $GAP) {
        value = rn_low_$NAME.x == RN_CONSTANT
            ? rn_hold_$NAME($TYPE(rn_below_$NAME.x))
            : rn_view_$NAME[row][own + rn_turned(rn_low_$NAME.x, $GAP, offset.x)];
    }
    if (rn_meets_edges && offset.x > $GAP && rn_cell.x == rn_grid.x - 1 - $GAP) {
        value = rn_high_$NAME.x == RN_CONSTANT
            ? rn_hold_$NAME($TYPE(rn_above_$NAME.x))
            : rn_view_$NAME[row][own - rn_turned(rn_high_$NAME.x, $GAP, -offset.x)];
    }
#end
#endif
    return rn_held_$NAME(value);
}
#end
