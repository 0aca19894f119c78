// Forward substitution in a lower triangle of up to WIDTH rows, for COLUMNS right sides. Member i
// holds row i of each in `x`. In step j, member j finishes its unknowns and shares them, and those
// below take them out of their own. The triangle is fetched four steps ahead, to hide the wait.

// This member's entry in a column of the triangle, left of the diagonal.
number coefficient(int j);
// Applies this member's diagonal entry.
number finish(number value);

number x[$COLUMNS];

shared number solutions[TEAMS * $WIDTH * $COLUMNS];
// The unknown of row j, which is 0 past the triangle's last row.
#define solution(j, which) solutions[(team * $WIDTH + (j)) * $COLUMNS + (which)]

void substitute(int size) {
    int last = member < size ? member : 0;
    if (member >= size && member < $WIDTH) {
#each C < $COLUMNS
        solution(member, $C) = number(0);
#end
    }
#each K < 4
    number next$K = $K < last ? coefficient($K) : number(0);
#end
    for (int first = 0; first < size; first += 4) {
#each K < 4
        number entry$K = next$K;
        if (first + $K + 4 < last) next$K = coefficient(first + $K + 4);
#end
#each K < 4
        if (member == first + $K && member < size) {
#each C < $COLUMNS
            x[$C] = finish(x[$C]);
            solution(member, $C) = x[$C];
#end
        }
        barrier();
        if (first + $K < last) {
#each C < $COLUMNS
            x[$C] -= times(entry$K, solution((first + $K) & ($WIDTH - 1), $C));
#end
        }
#end
    }
}
