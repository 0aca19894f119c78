// The products of a part of a tall column with the block's columns. The part has its own scale.
#include "qr_tall.glsl"

void run_team() {
    Candidate best = Candidate(0);
    for (int row = first_own_row(); row < part_end(); row += $TEAM) {
        best = larger(best, candidate(size_of(panel_at(row, 0)), 0));
    }
    real size = size_in(team_max(best));
    real scale = unit_scale(size);
#each C < $WIDTH
    sums[$C] = number(0);
#end
    for (int row = first_own_row(); row < part_end(); row += $TEAM) {
        precise number scaled = panel_at(row, 0) * scale;
#each C < $COLUMNS
        number value$C = target_at(row, own_column($C));
        sums[$C] += times(conjugate(scaled), is_panel($C) ? scaled : value$C);
#end
    }
    add_up_sums();
    if (member < $COLUMNS && column + member < columns) {
        partials_put(part, partial_column(member), team_total(member));
        if (part == 0) partials_put(parts, partial_column(member), target_at(0, column + member));
        if (is_panel(member)) partials_put(part, 0, from_real(size));
    }
}
