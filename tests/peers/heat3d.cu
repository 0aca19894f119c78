// One step of the 7-point heat equation with clamped edges, on a grid whose width is a multiple of
// 4. A thread walks one float4 through ROWS slices, and keeps those around it in registers.
extern "C" __global__ void heat3d(const float4* __restrict__ u, float4* __restrict__ next,
                                  int width, int height, int depth) {
    const int quads = width / 4;
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    const int first = blockIdx.z * ROWS;
    if (x >= quads || y >= height) return;

    const size_t slice = size_t(height) * quads;
    size_t at = first * slice + size_t(y) * quads + x;
    float4 here = u[at];
    float4 front = u[first == 0 ? at : at - slice];
#pragma unroll
    for (int z = first; z < first + ROWS; ++z, at += slice) {
        if (z >= depth) return;
        const float4 back = u[z == depth - 1 ? at : at + slice];
        const float4 up = u[y == 0 ? at : at - quads];
        const float4 down = u[y == height - 1 ? at : at + quads];
        const float left = x == 0 ? here.x : u[at - 1].w;
        const float right = x == quads - 1 ? here.w : u[at + 1].x;
        next[at] = make_float4(
            here.x + 0.15f * (left + here.y + up.x + down.x + front.x + back.x - 6.0f * here.x),
            here.y + 0.15f * (here.x + here.z + up.y + down.y + front.y + back.y - 6.0f * here.y),
            here.z + 0.15f * (here.y + here.w + up.z + down.z + front.z + back.z - 6.0f * here.z),
            here.w + 0.15f * (here.z + right + up.w + down.w + front.w + back.w - 6.0f * here.w));
        front = here;
        here = back;
    }
}
