// F^H d on a cube. A block stages THREADS samples at a time in shared memory, and each thread sums
// VOXELS voxels of its own with the hardware's sine and cosine.
extern "C" __global__ void __launch_bounds__(THREADS)
    fourier(const float3* __restrict__ k, const float2* __restrict__ data,
            float2* __restrict__ sums, int samples, int side) {
    __shared__ float4 held_k[THREADS];
    __shared__ float2 held_data[THREADS];
    const int first = blockIdx.x * THREADS * VOXELS + threadIdx.x;
    const float scale = 6.28318531f / side;
    float3 place[VOXELS];
    float2 sum[VOXELS];
#pragma unroll
    for (int i = 0; i < VOXELS; ++i) {
        const int voxel = first + i * THREADS;
        place[i] = make_float3(scale * (voxel % side - side / 2),
                               scale * (voxel / side % side - side / 2),
                               scale * (voxel / side / side - side / 2));
        sum[i] = make_float2(0, 0);
    }

    for (int start = 0; start < samples; start += THREADS) {
        const int source = start + threadIdx.x;
        const float3 own = k[min(source, samples - 1)];
        held_k[threadIdx.x] = make_float4(own.x, own.y, own.z, 0);
        held_data[threadIdx.x] = source < samples ? data[source] : make_float2(0, 0);
        __syncthreads();
#pragma unroll 8
        for (int j = 0; j < THREADS; ++j) {
            const float4 at = held_k[j];
            const float2 value = held_data[j];
#pragma unroll
            for (int i = 0; i < VOXELS; ++i) {
                float sine, cosine;
                __sincosf(at.x * place[i].x + at.y * place[i].y + at.z * place[i].z, &sine, &cosine);
                sum[i].x = fmaf(value.x, cosine, fmaf(-value.y, sine, sum[i].x));
                sum[i].y = fmaf(value.y, cosine, fmaf(value.x, sine, sum[i].y));
            }
        }
        __syncthreads();
    }

#pragma unroll
    for (int i = 0; i < VOXELS; ++i) {
        if (first + i * THREADS < side * side * side) sums[first + i * THREADS] = sum[i];
    }
}
