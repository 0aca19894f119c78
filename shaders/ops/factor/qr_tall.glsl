// A column that is too tall for registers is cut into parts, each with a team for every COLUMNS
// columns of the block. qr_tall_sums.comp takes each part's sums, and qr_tall_reflect.comp joins them
// and applies the reflector. The target's column 0 is the one to reduce, which is also `panel`.
//
// `partials` has a row for each part, and then a copy of the target's first row, which the second
// launch overwrites. Its column 0 holds each part's largest entry, and the target's columns follow.
#include "team_max.glsl"
#include "team_sums.glsl"

uniform int rows;

int part_length() { return (rows + parts - 1) / parts; }
int first_own_row() { return max(part * part_length(), 1) + member; }
int part_end() { return min((part + 1) * part_length(), rows); }

int own_column(int index) { return min(column + index, columns - 1); }
int partial_column(int index) { return 1 + columns_before + own_column(index); }
bool is_panel(int index) { return partial_column(index) == 1; }
