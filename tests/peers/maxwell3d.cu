// The two halves of a Yee step on SIZE^3 cells, with zeros outside. Each component has its own
// array and is updated in place. A thread takes CELLS neighbours along x, as one load or store.
struct alignas(4 * CELLS) Cells {
    float at[CELLS];
};
constexpr int row = SIZE / CELLS;
constexpr int slice = row * SIZE;

// Subtracts half the curl of (ax, ay, az) from (bx, by, bz) if `side` is 1, by forward differences,
// and adds it if `side` is -1, by backward ones.
template <int side>
__device__ void turn(const Cells* __restrict__ ax, const Cells* __restrict__ ay,
                     const Cells* __restrict__ az, Cells* __restrict__ bx, Cells* __restrict__ by,
                     Cells* __restrict__ bz) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    const int z = blockIdx.z;
    if (x >= row || y >= SIZE) return;

    const int at = z * slice + y * row + x;
    const Cells x_here = ax[at], y_here = ay[at], z_here = az[at];
    Cells new_x = bx[at], new_y = by[at], new_z = bz[at];
    Cells x_past_y = {}, z_past_y = {}, x_past_z = {}, y_past_z = {};
    float y_past_x = 0.0f, z_past_x = 0.0f;
    if (unsigned(x + side) < row) {
        y_past_x = ay[at + side].at[side > 0 ? 0 : CELLS - 1];
        z_past_x = az[at + side].at[side > 0 ? 0 : CELLS - 1];
    }
    if (unsigned(y + side) < SIZE) {
        x_past_y = ax[at + side * row];
        z_past_y = az[at + side * row];
    }
    if (unsigned(z + side) < SIZE) {
        x_past_z = ax[at + side * slice];
        y_past_z = ay[at + side * slice];
    }
#pragma unroll
    for (int i = 0; i < CELLS; ++i) {
        const bool is_own = unsigned(i + side) < CELLS;
        const int beside = is_own ? i + side : i;
        const float y_along_x = (is_own ? y_here.at[beside] : y_past_x) - y_here.at[i];
        const float z_along_x = (is_own ? z_here.at[beside] : z_past_x) - z_here.at[i];
        new_x.at[i] -= 0.5f * ((z_past_y.at[i] - z_here.at[i]) - (y_past_z.at[i] - y_here.at[i]));
        new_y.at[i] -= 0.5f * ((x_past_z.at[i] - x_here.at[i]) - z_along_x);
        new_z.at[i] -= 0.5f * (y_along_x - (x_past_y.at[i] - x_here.at[i]));
    }
    bx[at] = new_x;
    by[at] = new_y;
    bz[at] = new_z;
}

extern "C" __global__ void magnetic(const Cells* __restrict__ ex, const Cells* __restrict__ ey,
                                    const Cells* __restrict__ ez, Cells* __restrict__ hx,
                                    Cells* __restrict__ hy, Cells* __restrict__ hz) {
    turn<1>(ex, ey, ez, hx, hy, hz);
}

extern "C" __global__ void electric(Cells* __restrict__ ex, Cells* __restrict__ ey,
                                    Cells* __restrict__ ez, const Cells* __restrict__ hx,
                                    const Cells* __restrict__ hy, const Cells* __restrict__ hz) {
    turn<-1>(hx, hy, hz, ex, ey, ez);
}
