// All-pairs gravity. A block of THREADS threads stages as many bodies at a time in shared memory,
// and each thread pulls BODIES bodies of its own, so one shared read serves several pairs.
extern "C" __global__ void __launch_bounds__(THREADS)
    gravity(const float4* __restrict__ bodies, float4* __restrict__ accelerations, int count,
            float softening_squared) {
    __shared__ float4 tile[THREADS];
    const int first = blockIdx.x * THREADS * BODIES + threadIdx.x;
    float4 own[BODIES];
    float4 pull[BODIES];
#pragma unroll
    for (int i = 0; i < BODIES; ++i) {
        own[i] = bodies[min(first + i * THREADS, count - 1)];
        pull[i] = make_float4(0, 0, 0, 0);
    }

    for (int start = 0; start < count; start += THREADS) {
        const int source = start + threadIdx.x;
        tile[threadIdx.x] = source < count ? bodies[source] : make_float4(0, 0, 0, 0);
        __syncthreads();
#pragma unroll 16
        for (int j = 0; j < THREADS; ++j) {
            const float4 other = tile[j];
#pragma unroll
            for (int i = 0; i < BODIES; ++i) {
                const float dx = other.x - own[i].x;
                const float dy = other.y - own[i].y;
                const float dz = other.z - own[i].z;
                const float inverse =
                    rsqrtf(fmaf(dx, dx, fmaf(dy, dy, fmaf(dz, dz, softening_squared))));
                const float strength = other.w * inverse * (inverse * inverse);
                pull[i].x += strength * dx;
                pull[i].y += strength * dy;
                pull[i].z += strength * dz;
            }
        }
        __syncthreads();
    }

#pragma unroll
    for (int i = 0; i < BODIES; ++i) {
        if (first + i * THREADS < count) accelerations[first + i * THREADS] = pull[i];
    }
}
