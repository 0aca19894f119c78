// Householder QR of a panel of up to WIDTH columns, which one team keeps in registers: ROWS rows to
// a member. Each step rotates the cells of a row left, so that the column to reduce is always in
// cell 0, and the finished vectors come back in from the right. One round of sums then gives the
// column's norm, its products with the columns to come, and those with the earlier vectors, which
// go to `gram`. R replaces the top of the panel.
#include "reflector.glsl"
#include "team_max.glsl"
#include "team_sums.glsl"

uniform int rows;
uniform int width;

number cells[$ROWS * $WIDTH];

// The row on the diagonal.
shared number heads[TEAMS * $WIDTH];
#define head(cell) heads[team * $WIDTH + (cell)]

int own_row(int index) { return member + index * $TEAM; }

// The product of the new vector with the column in this cell.
number product(Reflector h, int cell) { return head(cell) + times(conjugate(h.factor), team_total(cell)); }
// The multiple of the new vector that leaves the column in this cell.
number removed(Reflector h, int cell, int j) {
    return cell + j >= $WIDTH ? number(0) : times_tau(conjugate(h.tau), product(h, cell));
}

void store_row(Reflector h, int j) {
    if (member == 0) {
        panel_put(j, j, h.beta);
        taus_put(j, 0, h.tau);
    } else if (member + j < width) {
        panel_put(j, member + j, head(member) - removed(h, member, j));
    } else if (member + j >= $WIDTH && member < $WIDTH) {
        gram_put(j, member + j - $WIDTH, product(h, member));
    }
}

void reduce_column(int j) {
    Candidate best = Candidate(0);
#each R < $ROWS
    number tail$R = own_row($R) > j && own_row($R) < rows ? cells[$R * $WIDTH] : number(0);
    best = larger(best, candidate(size_of(tail$R), 0));
#end
    if (member == j) {
#each C < $WIDTH
        head($C) = cells[$C];
#end
    }
    real tail_size = size_in(team_max(best));
    real scale = column_scale(head(0), tail_size);
#each C < $WIDTH
    sums[$C] = number(0);
#end
#each R < $ROWS
    precise number scaled$R = tail$R * scale;
    cells[$R * $WIDTH] = scaled$R;
#each C < $WIDTH
    sums[$C] += times(conjugate(scaled$R), cells[$R * $WIDTH + $C]);
#end
#end
    add_up_sums();
    Reflector h = reflector(head(0), tail_size, real_part(team_total(0)));
    store_row(h, j);
#each R < $ROWS
    number v$R = times(scaled$R, h.factor);
    if (own_row($R) >= j && own_row($R) < rows) {
        vectors_put(own_row($R), j, own_row($R) == j ? from_real(real(1)) : v$R);
    }
#end
#each C < $WIDTH
#if $C > 0
    number removed$C = removed(h, $C, j);
#each R < $ROWS
    cells[$R * $WIDTH + $C - 1] = cells[$R * $WIDTH + $C] - times(v$R, removed$C);
#end
#endif
#end
#each R < $ROWS
    cells[$R * $WIDTH + $WIDTH - 1] = v$R;
#end
    barrier();
}

void run_team() {
#each R < $ROWS
#each C < $WIDTH
    cells[$R * $WIDTH + $C] = panel_at(min(own_row($R), rows - 1), min($C, width - 1));
#end
#end
    for (int j = 0; j < width; ++j) reduce_column(j);
}
