// Folds the second half of each line onto the first.
#include "terms.glsl"

$RESULT element(int task) {
    ivec2 found = line_and_chunk(task);
    int place = found.y;
    rn_acc state = rn_neutral();
    if (place < length_of_line) state = term(found.x + place * inner, place);
    place += chunks;
    if (place < length_of_line) state = rn_combine(state, term(found.x + place * inner, place));
    return rn_narrowed(state);
}
