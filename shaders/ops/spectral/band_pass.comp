// The second half of a step, with a team for each row: applies the updates that are due, and
// multiplies the row by v. The pivot row is no longer needed, so it keeps v.
#define team_value number
#include "band_steps.glsl"
#include "teams.glsl"

uniform int first_row;
uniform int rows;
// The index in the whole stack of the first element that is bound.
uniform int first_bound;

void run_group(int group, int thread) {
    int team = min(team_of(group, thread), teams - 1);
    bool exists = team == team_of(group, thread);
    int matrix = team / rows;
    int row = first_row + team % rows;
    int lane = lane_of(thread);
    int start = (matrix * size + row) * size - first_bound;
    int v = v_of(matrix, 0), own_v = v_of(matrix, lag), last_x = x_of(matrix, 1);

    number sum = number(0);
    if (exists && row == pivot) {
        for (int at = lane; at < size; at += lanes) {
            m_put(start + at, at < first_column ? number(0) : lines_at(v + at));
        }
    } else if (exists) {
        number row_x = lines_at(x_of(matrix, lag) + row);
        number row_v = lines_at(v_of(matrix, 1) + row);
        // Four entries are loaded before any is stored, so that their loads overlap.
        for (int first = first_column + lane; first < size; first += 4 * lanes) {
#each E < 4
            int at$E = first + $E * lanes;
            number entry$E = number(0);
            if (at$E < size) {
                entry$E = m_at(start + at$E) - (times(row_x, conjugate(lines_at(own_v + at$E))) +
                                                times(row_v, conjugate(lines_at(last_x + at$E))));
                sum += times(entry$E, lines_at(v + at$E));
            }
#end
#each E < 4
            if (at$E < size) {
                m_put(start + at$E, entry$E);
                if (row == pivot + 1) lines_put(saved_row(matrix) + at$E, entry$E);
            }
#end
        }
    }
    sum = team_total(thread, sum);
    if (exists && lane == 0 && pivot >= 0) {
        lines_put(x_of(matrix, 0) + row, times(lines_at(taus_of(matrix) + pivot), sum));
    }
}
