// The positions in a table of words, which is a field or some records.
#include "bins.glsl"

uniform int row_words;
uniform int position_word;

$POINT3 position_in_row(int row) {
    int first = row * row_words + position_word;
    $POINT3 position = $POINT3(0);
#each AXIS < $DIMENSIONS
#if $DOUBLEFIELD
    position[$AXIS] = packDouble2x32(uvec2(table_at(first + 2 * $AXIS), table_at(first + 2 * $AXIS + 1)));
#else
    position[$AXIS] = uintBitsToFloat(table_at(first + $AXIS));
#endif
#end
    return position;
}
