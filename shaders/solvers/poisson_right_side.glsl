// The right side of the linear system: f, scaled, with what the walls hold moved into it.
#include "poisson_grid.glsl"

// It is applied twice, since its square may not fit a float.
uniform real root_of_scale;
uniform real4 low_source;
uniform real4 high_source;

real element(int index) {
    ivec3 cell = cell_at(index, size);
    precise real sum = -f_at(index) * root_of_scale * root_of_scale;
#each AXIS < $RANK
    if (cell[$AXIS] == 0) sum += low_source[$AXIS];
    if (cell[$AXIS] == size[$AXIS] - 1) sum += high_source[$AXIS];
#end
    return sum;
}
