// Applies a factored panel to the other columns of its block, a team to a column. Those on its left
// get its row swaps. Those on its right are also solved for their part of U, and reduced by it.
#include "substitute.glsl"
#include "swaps.glsl"

uniform int rows;
// The panel's first column, counted from the target's.
uniform int panel_column;

number coefficient(int j) { return panel_at(member, j); }
number finish(number value) { return value; }

void run_team() {
    int past_panel = columns_before + column - panel_column;
    bool is_right = past_panel >= width;
    bool moves = is_right || past_panel < 0;
    swap_rows(moves);
    // The barriers of the substitution then order the swaps before the loads below.
    groupMemoryBarrier();
    x[0] = tops[0];
    substitute(width);
    if (moves && member < width) target_put(member, column, is_right ? x[0] : tops[0]);
    for (int row = member; is_right && row < rows; row += $TEAM) {
        if (row < width) continue;
        number value = target_at(row, column);
#each C < $WIDTH
        value -= times(panel_at(row, min($C, width - 1)), solution($C, 0));
#end
        target_put(row, column, value);
    }
}
