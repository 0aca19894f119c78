// The residual of u, or one weighted Jacobi sweep.
#include "poisson_grid.glsl"

uniform real weight;

real element(int index) {
    ivec3 cell = cell_at(index, size);
    ivec3 stride = ivec3(1, size.x, size.x * size.y);
    ivec3 across = (size - 1) * stride;
    real own = u_at(index);
    real residual = b_at(index) - coupling.w * own;
#each AXIS < $RANK
    {
        bvec2 at_end = bvec2(cell[$AXIS] == 0, cell[$AXIS] == size[$AXIS] - 1);
        real low = u_at(index + (at_end.x ? across[$AXIS] : -stride[$AXIS]));
        real high = u_at(index - (at_end.y ? across[$AXIS] : -stride[$AXIS]));
        residual += coupling[$AXIS] *
                    second_difference(low, own, high, wraps[$AXIS] == 0 ? at_end : bvec2(false),
                                      real2(low_loss[$AXIS], high_loss[$AXIS]));
    }
#end
    return $SWEEPS == 1 ? own + weight * residual : residual;
}
