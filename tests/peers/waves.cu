// One leapfrog step of waves in a varying medium, on a wrapped grid of SIZE x SIZE cells. The new
// pressure overwrites the previous one, and the host swaps them. A thread updates one float4.
extern "C" __global__ void waves(const float4* __restrict__ p, float4* __restrict__ previous,
                                 const float4* __restrict__ medium) {
    constexpr unsigned quads = SIZE / 4;
    const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
    const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= quads || y >= SIZE) return;

    const unsigned at = y * quads + x;
    const float4 here = p[at];
    const float4 up = p[(y + SIZE - 1) % SIZE * quads + x];
    const float4 down = p[(y + 1) % SIZE * quads + x];
    const float left = p[y * quads + (x + quads - 1) % quads].w;
    const float right = p[y * quads + (x + 1) % quads].x;
    const float4 old = previous[at];
    const float4 m = medium[at];
    previous[at] =
        make_float4(2.0f * here.x - old.x + m.x * (left + here.y + up.x + down.x - 4.0f * here.x),
                    2.0f * here.y - old.y + m.y * (here.x + here.z + up.y + down.y - 4.0f * here.y),
                    2.0f * here.z - old.z + m.z * (here.y + here.w + up.z + down.z - 4.0f * here.z),
                    2.0f * here.w - old.w + m.w * (here.z + right + up.w + down.w - 4.0f * here.w));
}
