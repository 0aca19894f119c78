// Every team joins the sums of all the parts, a member for each, and so finds the same reflector.
// It then applies that to its own rows and columns.
#include "qr_tall.glsl"
#include "reflector.glsl"

void run_team() {
    int other = min(member, parts - 1);
    real size = real_part(partials_at(other, 0));
    real tail_size = size_in(team_max(candidate(size, 0)));
    number head = partials_at(parts, 1);
    real scale = column_scale(head, tail_size);
    precise real rescale = member < parts ? scale * unit_scale(unit_scale(size)) : real(0);
#each C < $COLUMNS
    sums[$C] = partials_at(other, partial_column($C)) * rescale;
#end
    sums[$COLUMNS] = partials_at(other, 1) * rescale * rescale;
    add_up_sums();
    Reflector h = reflector(head, tail_size, real_part(team_total($COLUMNS)));
#each C < $COLUMNS
    number head$C = partials_at(parts, partial_column($C));
    number removed$C = times_tau(conjugate(h.tau), head$C + times(conjugate(h.factor), team_total($C)));
    if (part == 0 && member == 0 && column + $C < columns) {
        target_put(0, column + $C, is_panel($C) ? h.beta : head$C - removed$C);
    }
#end
    if (part == 0 && member == 0 && is_panel(0)) {
        vectors_put(0, 0, from_real(real(1)));
        taus_put(0, 0, h.tau);
    }
    for (int row = first_own_row(); row < part_end(); row += $TEAM) {
        precise number scaled = panel_at(row, 0) * scale;
        number v = times(scaled, h.factor);
#each C < $COLUMNS
        number value$C = target_at(row, own_column($C));
#end
        if (is_panel(0)) vectors_put(row, 0, v);
#each C < $COLUMNS
        if (!is_panel($C) && column + $C < columns) target_put(row, column + $C, value$C - times(v, removed$C));
#end
    }
}
