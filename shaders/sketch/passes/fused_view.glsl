// What one lane of the fused kernel sees of a field in one stage: the rows around the current row,
// each with the lane's cells and a margin on both sides. In 3-D, a row has several such lines.
//
// Strips read the grid as a torus, so every lane always holds real cells. Where a field does not
// wrap, reads across the seam are replaced here, in every stage: lines, whole rows, then columns.

// False in a strip that touches no edge, which lets the compiler drop the edge rules there. In
// 3-D, too few strips are clear of the sides, so only the first and last rows count as edges.
bool rn_meets_edges;
// The cell's place among the thread's: its slot, and which of the thread's lines has it.
int rn_slot;
int rn_own_place;

// The offset that a boundary turns `offset` into, for a cell `gap` cells inside the low edge.
int rn_turned(int kind, int gap, int offset, int margin) {
    return clamp(kind == RN_MIRROR ? -1 - 2 * gap - offset : -gap, -margin, margin);
}

// Where only one slot can hold the column, the compiler drops the test for the others.
bool rn_in_column(int x) {
    return ($RANK == 3 || rn_meets_edges) &&
           ($FIXEDSLOTS == 0 || rn_slot == (x & ($SLOTS - 1))) && rn_cell.x == x;
}

#each HELD
// Where a row has the lane's own cells.
const int rn_middle_$NAME = $LINEMARGIN * $LINECELLS + $MARGIN;
#end

#each NEARBY
$STORED rn_view_$NAME[$ITEMS][2 * $ROWMARGIN + 1][$ROWCELLS];

// Where the posted cells have the line at this offset from the thread's first.
int rn_line_start_$NAME(int offset) {
#if $RANK == 3 && !$WRAPSY
    offset = rn_moved_$NAME(ivec3(0, rn_y, 0), ivec3(0, offset, 0), rn_grid).y - rn_y;
#endif
    return int(min(uint(rn_line + offset), $LINESu - 1u)) * $LANES;
}

void rn_apply_row_edges_$NAME(int row) {
#if !$WRAPSROWS
    if (!rn_meets_edges) return;
#each OUTSIDE_$NAME
    if (row == $GAP) {
        int source = $ROWMARGIN + rn_turned(rn_low_$NAME.$DOWN, $GAP, -$FARTHER, $ROWMARGIN);
#each PLACE < $ITEMS
#each X < $ROWCELLS
        rn_view_$NAME[$PLACE][$ROWMARGIN - $FARTHER][$X] = rn_low_$NAME.$DOWN == RN_CONSTANT
            ? $HOLD($ITEM(rn_below_$NAME.$DOWN$NOIMAGINARY)) : rn_view_$NAME[$PLACE][source][$X];
#end
#end
    }
    if (row == rn_grid.$DOWN - 1 - $GAP) {
        int source = $ROWMARGIN - rn_turned(rn_high_$NAME.$DOWN, $GAP, -$FARTHER, $ROWMARGIN);
#each PLACE < $ITEMS
#each X < $ROWCELLS
        rn_view_$NAME[$PLACE][$ROWMARGIN + $FARTHER][$X] = rn_high_$NAME.$DOWN == RN_CONSTANT
            ? $HOLD($ITEM(rn_above_$NAME.$DOWN$NOIMAGINARY)) : rn_view_$NAME[$PLACE][source][$X];
#end
#end
    }
#end
#endif
}

$ITEM rn_seen_item_$NAME(ivec3 offset, int item) {
    int row = $ROWMARGIN + offset.$DOWN;
    int own = rn_middle_$NAME + rn_slot + ($RANK == 3 ? (rn_own_place + offset.y) * $LINECELLS : 0);
    $STORED value = rn_view_$NAME[item][row][own + offset.x];
#if !$WRAPSX
#each GAP < $MARGIN
    if (offset.x < -$GAP && rn_in_column($GAP)) {
        value = rn_low_$NAME.x == RN_CONSTANT
            ? $HOLD($ITEM(rn_below_$NAME.x$NOIMAGINARY))
            : rn_view_$NAME[item][row][own + rn_turned(rn_low_$NAME.x, $GAP, offset.x, $MARGIN)];
    }
    if (offset.x > $GAP && rn_in_column(rn_grid.x - 1 - $GAP)) {
        value = rn_high_$NAME.x == RN_CONSTANT
            ? $HOLD($ITEM(rn_above_$NAME.x$NOIMAGINARY))
            : rn_view_$NAME[item][row][own - rn_turned(rn_high_$NAME.x, $GAP, -offset.x, $MARGIN)];
    }
#end
#endif
#if $RANK == 3 && $CONSTANTY
    return rn_edged_$NAME(rn_cell, offset, $RELEASE(value));
#else
    return $RELEASE(value);
#endif
}

#if !$ARRAY
$TYPE rn_near_$NAME(ivec3 offset) { return rn_seen_item_$NAME(offset, 0); }
#endif
#end
