// Linear interpolation from the next coarser grid, whose transpose is the restriction. Both grids
// are uniform and cover the same box, so along an odd axis the cells drift apart by half a cell.
#include "poisson_grid.glsl"

uniform ivec3 coarse_size;
// 1 / (2 n) along an axis of an odd number n of cells, and otherwise 0.
uniform vec3 drift;
// Beyond a wall of the coarse grid lies this multiple of the cell inside it.
uniform real4 low_mirror;
uniform real4 high_mirror;

#each AXIS < 3
const bool is_halved$AXIS = ($HALVED >> $AXIS & 1) == 1;

// How far the center of a fine cell lies past that of a coarse one, in coarse cells.
real offset$AXIS(int fine, int coarse) {
    return real(0.5 * float(fine - 2 * coarse) - 0.25) + real(drift[$AXIS] * (float(fine) + 0.5));
}

// The cell that stands for one past the end of an axis of `count` cells. A wall changes its weight.
int fold$AXIS(int at, int count, inout real weight) {
    bool is_wall = wraps[$AXIS] == 0;
    if (is_wall && at < 0) weight *= low_mirror[$AXIS];
    if (is_wall && at >= count) weight *= high_mirror[$AXIS];
    int below = is_wall ? -1 - at : at + count;
    int above = is_wall ? 2 * count - 1 - at : at - count;
    return at < 0 ? below : at >= count ? above : at;
}

// One of the two coarse cells around a fine one.
int coarse_tap$AXIS(int fine, int tap, out real weight) {
    int first = (fine - 1) >> 1;
    first += offset$AXIS(fine, first) >= real(1) ? 1 : 0;
    real part = offset$AXIS(fine, first);
    weight = tap == 0 ? real(1) - part : part;
    int at = fold$AXIS(first + tap, coarse_size[$AXIS], weight);
    weight = is_halved$AXIS ? weight : real(1);
    return is_halved$AXIS ? at : fine;
}

// One of the four fine cells around a coarse one.
int fine_tap$AXIS(int coarse, int tap, out real weight) {
    int fine = 2 * coarse + tap - (offset$AXIS(2 * coarse - 2, coarse) > real(-1) ? 2 : 1);
    weight = max(real(1) - abs(offset$AXIS(fine, coarse)), real(0));
    int at = fold$AXIS(fine, size[$AXIS], weight);
    weight = is_halved$AXIS ? weight : real(1);
    return is_halved$AXIS ? at : coarse;
}
#end
