// The solution so far, if there is one, plus the coarse grid's correction.
#include "poisson_transfer.glsl"

real corrected(ivec3 cell) {
    real sum = real(0);
    for (int k = 0; k < (is_halved2 ? 2 : 1); ++k) {
        real weight_z;
        int z = coarse_tap2(cell.z, k, weight_z);
        for (int j = 0; j < (is_halved1 ? 2 : 1); ++j) {
            real weight_y;
            int y = coarse_tap1(cell.y, j, weight_y);
            real row = real(0);
            for (int i = 0; i < (is_halved0 ? 2 : 1); ++i) {
                real weight_x;
                int x = coarse_tap0(cell.x, i, weight_x);
                row += weight_x * correction_at(index_of(ivec3(x, y, z), coarse_size));
            }
            sum += weight_z * weight_y * row;
        }
    }
#if $STARTED
    sum += u_at(index_of(cell, size));
#endif
    return sum;
}
