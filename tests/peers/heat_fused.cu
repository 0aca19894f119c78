// DEPTH steps of the 5-point heat equation in one trip to memory, on a wrapped grid of SIZE x SIZE
// cells: the algorithm of Runnel's fused kernels. A warp marches a strip of 32 float4s down ROWS
// rows, keeps the last rows of each time level in registers, and exchanges cells by shuffles. The
// DEPTH / 4 lanes at each side of a strip are its halo.
constexpr unsigned quads = SIZE / 4;
constexpr int halo_lanes = DEPTH / 4;
// Rows are loaded this far ahead. It is also the period in which a level reuses its registers.
constexpr int ahead = 3;

__device__ float4 step(float4 up, float4 here, float4 down) {
    const float rate = 0.2f;
    const float left = __shfl_up_sync(0xffffffffu, here.w, 1);
    const float right = __shfl_down_sync(0xffffffffu, here.x, 1);
    return make_float4(here.x + rate * (left + here.y + up.x + down.x - 4.0f * here.x),
                       here.y + rate * (here.x + here.z + up.y + down.y - 4.0f * here.y),
                       here.z + rate * (here.y + here.w + up.z + down.z - 4.0f * here.z),
                       here.w + rate * (here.z + right + up.w + down.w - 4.0f * here.w));
}

extern "C" __global__ void heat_fused(const float4* __restrict__ u, float4* __restrict__ next) {
    const int lane = threadIdx.x % 32;
    const int strip = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
    const int x = strip * (32 - 2 * halo_lanes) + lane - halo_lanes;
    const bool stores = lane >= halo_lanes && lane < 32 - halo_lanes && x < int(quads);
    const unsigned column = (x + quads) % quads;
    const unsigned first = blockIdx.y * ROWS;
    const unsigned top = first + SIZE - DEPTH;

    float4 levels[DEPTH][ahead] = {};
    float4 loaded[ahead];
#pragma unroll
    for (int i = 0; i < ahead; ++i) loaded[i] = u[(top + i) % SIZE * quads + column];
    for (int y = 0; y < ROWS + 2 * DEPTH; y += ahead) {
#pragma unroll
        for (int i = 0; i < ahead; ++i) {
            float4 newest = loaded[i];
            loaded[i] = u[(top + y + i + ahead) % SIZE * quads + column];
#pragma unroll
            for (int level = 0; level < DEPTH; ++level) {
                levels[level][i] = newest;
                newest =
                    step(levels[level][(i + 1) % ahead], levels[level][(i + 2) % ahead], newest);
            }
            const unsigned done = y + i - 2 * DEPTH;
            if (stores && done < ROWS) next[(first + done) * quads + x] = newest;
        }
    }
}
