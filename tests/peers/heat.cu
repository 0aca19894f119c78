// One step of the 5-point heat equation on a wrapped grid whose width is a multiple of 4.
// A thread updates one float4, so the kernel runs at the speed of memory.
extern "C" __global__ void heat(const float4* __restrict__ u, float4* __restrict__ next, int width,
                                int height) {
    const float rate = 0.2f;
    const int quads = width / 4;
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= quads || y >= height) return;

    const float4* row = u + size_t(y) * quads;
    const float4 here = row[x];
    const float4 up = u[size_t(y == 0 ? height - 1 : y - 1) * quads + x];
    const float4 down = u[size_t(y == height - 1 ? 0 : y + 1) * quads + x];
    const float left = row[x == 0 ? quads - 1 : x - 1].w;
    const float right = row[x == quads - 1 ? 0 : x + 1].x;
    next[size_t(y) * quads + x] =
        make_float4(here.x + rate * (left + here.y + up.x + down.x - 4.0f * here.x),
                    here.y + rate * (here.x + here.z + up.y + down.y - 4.0f * here.y),
                    here.z + rate * (here.y + here.w + up.z + down.z - 4.0f * here.z),
                    here.w + rate * (here.z + right + up.w + down.w - 4.0f * here.w));
}
