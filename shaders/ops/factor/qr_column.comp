// What qr_panel.comp does, for one column that is too tall for registers.
#include "reflector.glsl"
#include "team_max.glsl"
#include "team_sums.glsl"

uniform int rows;

shared number head;

void run_team() {
    if (member == 0) head = panel_at(0, 0);
    Candidate best = Candidate(0);
    for (int row = member + 1; row < rows; row += $TEAM) {
        best = larger(best, candidate(size_of(panel_at(row, 0)), 0));
    }
    real tail_size = size_in(team_max(best));
    real scale = column_scale(head, tail_size);
    sums[0] = number(0);
    for (int row = member + 1; row < rows; row += $TEAM) {
        precise number scaled = panel_at(row, 0) * scale;
        sums[0] += times(conjugate(scaled), scaled);
    }
    add_up_sums();
    Reflector h = reflector(head, tail_size, real_part(team_total(0)));
    for (int row = member + 1; row < rows; row += $TEAM) {
        precise number scaled = panel_at(row, 0) * scale;
        vectors_put(row, 0, times(scaled, h.factor));
    }
    if (member == 0) {
        panel_put(0, 0, h.beta);
        vectors_put(0, 0, from_real(real(1)));
        taus_put(0, 0, h.tau);
    }
}
