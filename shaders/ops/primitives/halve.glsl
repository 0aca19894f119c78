// Folds the second half of each line onto the first.
#include "terms.glsl"

$RESULT element(int task) {
    int start = start_of_line(task);
    int place = chunk_of(task);
    rn_acc sum = rn_neutral();
    if (place < length_of_line) sum = term(start + place * inner, place);
    place += chunks;
    if (place < length_of_line) sum = rn_combine(sum, term(start + place * inner, place));
    return exact_$RESULT(sum);
}
