// Applies a panel's reflectors to the later columns of its block, a team to a column. The products
// with all the vectors are taken at once. Substitution in the vectors' Gram matrix then corrects
// each for the reflectors before it.
#include "substitute.glsl"
#include "team_sums.glsl"

uniform int rows;
uniform int width;

number own_tau;

number coefficient(int j) { return gram_at(member, j); }
number finish(number value) { return times_tau(conjugate(own_tau), value); }

void run_team() {
    own_tau = taus_at(min(member, width - 1), 0);
#each C < $WIDTH
    sums[$C] = number(0);
#end
    for (int row = member; row < rows; row += $TEAM) {
        number value = target_at(row, column);
#each C < $WIDTH
        sums[$C] += times(conjugate(vectors_at(row, min($C, width - 1))), value);
#end
    }
    add_up_sums();
    x[0] = team_total(min(member, width - 1));
    substitute(width);
    for (int row = member; row < rows; row += $TEAM) {
        number value = target_at(row, column);
#each C < $WIDTH
        value -= times(vectors_at(row, min($C, width - 1)), solution($C, 0));
#end
        target_put(row, column, value);
    }
}
