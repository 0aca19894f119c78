// One grid of the Poisson solvers, as PoissonGrid describes it. Vectors have x first.
#include "../ops/kernel/real.glsl"

uniform ivec3 size;
uniform ivec3 wraps;
// The stencil's weight along each axis, and in w the shift.
uniform real4 coupling;
// Beyond a wall lies (1 - loss) times the cell inside it.
uniform real4 low_loss;
uniform real4 high_loss;

ivec3 cell_at(int index, ivec3 extent) {
    uint row = $RANK > 1 ? uint(index) / uint(extent.x) : 0u;
    uint slice = $RANK > 2 ? row / uint(extent.y) : 0u;
    return ivec3(uint(index) - row * uint(extent.x), row - slice * uint(extent.y), slice);
}

int index_of(ivec3 cell, ivec3 extent) { return (cell.z * extent.y + cell.y) * extent.x + cell.x; }

// The second difference along one axis. Neighbors are subtracted first, which is exact where they
// are close. Otherwise rounding would hide the smooth part of the residual on a large grid.
real second_difference(real low, real own, real high, bvec2 at_wall, real2 loss) {
    precise real below = at_wall.x ? -loss.x * own : low - own;
    precise real above = at_wall.y ? -loss.y * own : high - own;
    precise real sum = below + above;
    return sum;
}
