// What lu_panel.comp does, for one column that is too tall for registers.
#include "team_max.glsl"

uniform int rows;
uniform int first_row;

shared number head;
shared number pivot_value;

void run_team() {
    Candidate best = Candidate(0);
    for (int row = member; row < rows; row += $TEAM) {
        best = larger(best, candidate(size_of(panel_at(row, 0)), row));
    }
    int pivot = row_in(team_max(best));
    if (member == 0) {
        head = panel_at(0, 0);
        pivot_value = panel_at(pivot, 0);
        pivots_put(0, 0, first_row + pivot);
    }
    barrier();
    Divisor by_pivot = divisor(is_zero(pivot_value) ? from_real(real(1)) : pivot_value);
    for (int row = member; row < rows; row += $TEAM) {
        number value = row == pivot ? head : panel_at(row, 0);
        panel_put(row, 0, row == 0 ? pivot_value : divided(value, by_pivot));
    }
}
