// One step of Gray-Scott on a wrapped grid whose width is a multiple of 4. A thread updates one
// float4 of each field, so the kernel runs at the speed of memory.
__device__ float4 laplacian(const float4* __restrict__ field, int x, int y, int quads, int height) {
    const float4* row = field + size_t(y) * quads;
    const float4 here = row[x];
    const float4 up = field[size_t(y == 0 ? height - 1 : y - 1) * quads + x];
    const float4 down = field[size_t(y == height - 1 ? 0 : y + 1) * quads + x];
    const float left = row[x == 0 ? quads - 1 : x - 1].w;
    const float right = row[x == quads - 1 ? 0 : x + 1].x;
    return make_float4(left + here.y + up.x + down.x - 4.0f * here.x,
                       here.x + here.z + up.y + down.y - 4.0f * here.y,
                       here.y + here.w + up.z + down.z - 4.0f * here.z,
                       here.z + right + up.w + down.w - 4.0f * here.w);
}

__device__ void react(float& u, float& v, float laplacian_u, float laplacian_v) {
    const float reaction = u * v * v;
    u += 0.2f * laplacian_u - reaction + 0.0545f * (1.0f - u);
    v += 0.1f * laplacian_v + reaction - (0.0545f + 0.062f) * v;
}

extern "C" __global__ void gray_scott(const float4* __restrict__ u, const float4* __restrict__ v,
                                      float4* __restrict__ next_u, float4* __restrict__ next_v,
                                      int width, int height) {
    const int quads = width / 4;
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= quads || y >= height) return;

    const size_t at = size_t(y) * quads + x;
    const float4 around_u = laplacian(u, x, y, quads, height);
    const float4 around_v = laplacian(v, x, y, quads, height);
    float4 own_u = u[at];
    float4 own_v = v[at];
    react(own_u.x, own_v.x, around_u.x, around_v.x);
    react(own_u.y, own_v.y, around_u.y, around_v.y);
    react(own_u.z, own_v.z, around_u.z, around_v.z);
    react(own_u.w, own_v.w, around_u.w, around_v.w);
    next_u[at] = own_u;
    next_v[at] = own_v;
}
