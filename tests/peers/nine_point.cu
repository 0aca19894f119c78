// One step of 9-point diffusion with clamped edges, on a grid of any size. A thread loads its
// column's ROWS + 2 rows before it computes, so that many loads are in flight.
extern "C" __global__ void nine_point(const float* __restrict__ u, float* __restrict__ next,
                                      int width, int height) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int top = (blockIdx.y * blockDim.y + threadIdx.y) * ROWS;
    if (x >= width || top >= height) return;

    float middle[ROWS + 2];
    float beside[ROWS + 2];
#pragma unroll
    for (int i = 0; i < ROWS + 2; ++i) {
        const float* row = u + size_t(min(max(top + i - 1, 0), height - 1)) * width;
        middle[i] = row[x];
        beside[i] = row[max(x - 1, 0)] + row[min(x + 1, width - 1)];
    }
#pragma unroll
    for (int i = 1; i <= ROWS; ++i) {
        const float sides = beside[i] + middle[i - 1] + middle[i + 1];
        const float corners = beside[i - 1] + beside[i + 1];
        if (top + i - 1 < height) {
            next[size_t(top + i - 1) * width + x] =
                middle[i] + 0.2f / 6.0f * (4.0f * sides + corners - 20.0f * middle[i]);
        }
    }
}
