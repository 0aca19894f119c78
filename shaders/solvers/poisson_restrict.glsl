// Averages the residual onto the next coarser grid.
#include "poisson_transfer.glsl"

// The ratio of the grids' numbers of cells.
uniform real share;

real element(int index) {
    ivec3 cell = cell_at(index, coarse_size);
    real sum = real(0);
    for (int k = 0; k < (is_halved2 ? 4 : 1); ++k) {
        real weight_z;
        int z = fine_tap2(cell.z, k, weight_z);
        for (int j = 0; j < (is_halved1 ? 4 : 1); ++j) {
            real weight_y;
            int y = fine_tap1(cell.y, j, weight_y);
            real row = real(0);
            for (int i = 0; i < (is_halved0 ? 4 : 1); ++i) {
                real weight_x;
                int x = fine_tap0(cell.x, i, weight_x);
                row += weight_x * fine_at(index_of(ivec3(x, y, z), size));
            }
            sum += weight_z * weight_y * row;
        }
    }
    return share * sum;
}
