// Continues an array past its walls by mirror images, so that it becomes periodic. An image changes
// sign at a wall that holds a value.
#include "poisson_grid.glsl"

uniform ivec3 period;

real element(int index) {
    ivec3 cell = cell_at(index, period);
    ivec3 image = cell / size;
    cell -= image * size;
    bool is_negated = false;
#each AXIS < $RANK
    if ((image[$AXIS] & 1) == 1) cell[$AXIS] = size[$AXIS] - 1 - cell[$AXIS];
    if (high_loss[$AXIS] > real(1) && (image[$AXIS] == 1 || image[$AXIS] == 2)) is_negated = !is_negated;
    if (low_loss[$AXIS] > real(1) && image[$AXIS] >= 2) is_negated = !is_negated;
#end
    real value = b_at(index_of(cell, size));
    return is_negated ? -value : value;
}
