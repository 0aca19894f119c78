// One leapfrog step of 8th-order acoustics on SIZE^3 cells, with zeros outside. The new pressure
// overwrites the previous one. A block of THREADS_X x THREADS_Y marches through SLICES slices. Each
// thread keeps its column's nine values in registers, and the middle slice goes through shared
// memory. A thread takes CELLS neighbours along x, which is 1 or 4. The blocks must tile the grid.
struct alignas(4 * CELLS) Cells {
    float at[CELLS];
};
constexpr int radius = 4;
constexpr int halo_x = radius / CELLS;
constexpr int row = SIZE / CELLS;
constexpr int slice = row * SIZE;

__device__ Cells load_if(bool inside, const Cells* __restrict__ from, int at) {
    Cells cells = {};
    if (inside) cells = from[at];
    return cells;
}

extern "C" __global__ void acoustic3d(const Cells* __restrict__ p, Cells* __restrict__ previous,
                                      const Cells* __restrict__ medium) {
    __shared__ Cells tile[THREADS_Y + 2 * radius][THREADS_X + 2 * halo_x];
    const float weights[] = {-205.0f / 24, 8.0f / 5, -1.0f / 5, 8.0f / 315, -1.0f / 560};
    const int tx = threadIdx.x, ty = threadIdx.y;
    const int x = blockIdx.x * THREADS_X + tx;
    const int y = blockIdx.y * THREADS_Y + ty;
    const int first = blockIdx.z * SLICES;
    // The threads near a side of the block also fetch the halo beyond it, this far away.
    const int out_x = tx < halo_x ? -halo_x : tx >= THREADS_X - halo_x ? halo_x : 0;
    const int out_y = ty < radius ? -radius : ty >= THREADS_Y - radius ? radius : 0;
    const bool fetches_x = out_x != 0 && unsigned(x + out_x) < row;
    const bool fetches_y = out_y != 0 && unsigned(y + out_y) < SIZE;

    int at = first * slice + y * row + x;
    Cells column[2 * radius + 1];
#pragma unroll
    for (int dz = -radius; dz < radius; ++dz) {
        column[radius + dz + 1] = load_if(unsigned(first + dz) < SIZE, p, at + dz * slice);
    }
    // Unrolling by the column's length turns its shifts into a renaming of registers.
#pragma unroll 9
    for (int z = first; z < first + SLICES; ++z, at += slice) {
#pragma unroll
        for (int i = 0; i < 2 * radius; ++i) column[i] = column[i + 1];
        column[2 * radius] = load_if(z + radius < SIZE, p, at + radius * slice);
        const Cells beside = load_if(fetches_x, p, at + out_x);
        const Cells beyond = load_if(fetches_y, p, at + out_y * row);
        const Cells m = medium[at];
        Cells result = previous[at];

        __syncthreads();
        tile[radius + ty][halo_x + tx] = column[radius];
        if (out_x != 0) tile[radius + ty][halo_x + tx + out_x] = beside;
        if (out_y != 0) tile[radius + ty + out_y][halo_x + tx] = beyond;
        __syncthreads();

        Cells line[2 * halo_x + 1];
#pragma unroll
        for (int i = 0; i <= 2 * halo_x; ++i) {
            line[i] = i == halo_x ? column[radius] : tile[radius + ty][tx + i];
        }
        float laplacian[CELLS];
#pragma unroll
        for (int i = 0; i < CELLS; ++i) laplacian[i] = weights[0] * column[radius].at[i];
#pragma unroll
        for (int k = 1; k <= radius; ++k) {
            const Cells up = tile[radius + ty - k][halo_x + tx];
            const Cells down = tile[radius + ty + k][halo_x + tx];
#pragma unroll
            for (int i = 0; i < CELLS; ++i) {
                const int left = radius + i - k, right = radius + i + k;
                laplacian[i] +=
                    weights[k] *
                    (column[radius - k].at[i] + column[radius + k].at[i] + up.at[i] + down.at[i] +
                     line[left / CELLS].at[left % CELLS] + line[right / CELLS].at[right % CELLS]);
            }
        }
#pragma unroll
        for (int i = 0; i < CELLS; ++i) {
            result.at[i] = 2.0f * column[radius].at[i] - result.at[i] + m.at[i] * laplacian[i];
        }
        previous[at] = result;
    }
}
