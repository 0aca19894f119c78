// The residual of u for a stencil of order 4 or more, on axes that wrap or end in mirrors.
#include "poisson_grid.glsl"

// Those of the neighbors at distances of 1 to 4.
uniform real4 weights;

// Moves a walker one cell along an axis. Its x is the place, and its y the direction.
ivec2 walked(ivec2 walker, int cells, bool is_wrapped) {
    int place = walker.x + walker.y;
    if (place >= 0 && place < cells) return ivec2(place, walker.y);
    return is_wrapped ? ivec2(cells - 1 - walker.x, walker.y) : ivec2(walker.x, -walker.y);
}

real element(int index) {
    ivec3 cell = cell_at(index, size);
    ivec3 stride = ivec3(1, size.x, size.x * size.y);
    real own = u_at(index);
    real residual = b_at(index) - coupling.w * own;
#each AXIS < $RANK
    {
        ivec2 low = ivec2(cell[$AXIS], -1);
        ivec2 high = ivec2(cell[$AXIS], 1);
        for (int away = 0; away < $REACH; ++away) {
            low = walked(low, size[$AXIS], wraps[$AXIS] != 0);
            high = walked(high, size[$AXIS], wraps[$AXIS] != 0);
            real below = u_at(index + (low.x - cell[$AXIS]) * stride[$AXIS]);
            real above = u_at(index + (high.x - cell[$AXIS]) * stride[$AXIS]);
            residual += coupling[$AXIS] * weights[away] *
                        second_difference(below, own, above, bvec2(false), real2(0));
        }
    }
#end
    return residual;
}
