// The two passes of a Cahn-Hilliard step, on a wrapped grid of SIZE x SIZE cells. A thread updates
// one float4, so each kernel runs at the speed of memory.
constexpr unsigned quads = SIZE / 4;

__device__ float4 laplacian(const float4* __restrict__ field, float4 here, unsigned x, unsigned y) {
    const float4 up = field[(y + SIZE - 1) % SIZE * quads + x];
    const float4 down = field[(y + 1) % SIZE * quads + x];
    const float left = field[y * quads + (x + quads - 1) % quads].w;
    const float right = field[y * quads + (x + 1) % quads].x;
    return make_float4(left + here.y + up.x + down.x - 4.0f * here.x,
                       here.x + here.z + up.y + down.y - 4.0f * here.y,
                       here.y + here.w + up.z + down.z - 4.0f * here.z,
                       here.z + right + up.w + down.w - 4.0f * here.w);
}

__device__ float mu_of(float c, float curvature) {
    return c * c * c - c - 0.5f * curvature;
}

extern "C" __global__ void potential(const float4* __restrict__ c, float4* __restrict__ mu) {
    const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
    const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= quads || y >= SIZE) return;
    const float4 here = c[y * quads + x];
    const float4 bend = laplacian(c, here, x, y);
    mu[y * quads + x] = make_float4(mu_of(here.x, bend.x), mu_of(here.y, bend.y),
                                    mu_of(here.z, bend.z), mu_of(here.w, bend.w));
}

extern "C" __global__ void diffuse(float4* __restrict__ c, const float4* __restrict__ mu) {
    const float dt = 0.01f;
    const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
    const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= quads || y >= SIZE) return;
    const float4 old = c[y * quads + x];
    const float4 bend = laplacian(mu, mu[y * quads + x], x, y);
    c[y * quads + x] = make_float4(old.x + dt * bend.x, old.y + dt * bend.y, old.z + dt * bend.z,
                                   old.w + dt * bend.w);
}
