// Correlates along one axis, with the weights centered on each cell.
#include "edges.glsl"

uniform int length_of_line;
uniform int inner;

$RESULT element(int index) {
    int place = index / inner % length_of_line;
    $RESULT sum = $RESULT(0);
    for (int tap = 0; tap < weights_size; ++tap) {
        int from = inside(place + tap - weights_size / 2, length_of_line);
        if (from >= 0) sum += weights_at(tap) * $RESULT(x_at(index + (from - place) * inner));
    }
    return sum;
}
