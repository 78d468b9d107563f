// Special cases of the checks. Every function takes (in, out, n), with 256 floats in each.
#define LAUNCHER(name, grid, block)                            \
    extern "C" void name(const float* in, float* out, int n) { \
        name##_kernel<<<grid, block>>>(in, out, n);            \
    }

struct __align__(16) Body {
    float x, y, z, mass;
};

// nvcc loads x, y and z as one vector of four, over a neighbour's write and past the array's end.
__global__ void widened_load_kernel(const float* in, float* out, int n) {
    __shared__ __align__(16) float bodies[4 * 64 - 1];
    const int t = threadIdx.x, next = (t + 32) % 63;
    for (int axis = 0; axis < 3; ++axis) bodies[4 * t + axis] = in[t];
    __syncthreads();
    bodies[4 * next + 3 - n / 1000] = 0;
    out[t] = bodies[4 * t] + bodies[4 * t + 1] + bodies[4 * t + 2];
}
LAUNCHER(widened_load, 1, 64)

__global__ void widened_overrun_kernel(const float* in, float* out, int n) {
    const Body* body = reinterpret_cast<const Body*>(in) + threadIdx.x;
    out[threadIdx.x] = body->x + body->y + body->z;  // overrun
}
LAUNCHER(widened_overrun, 1, 65)

__global__ void byte_of_a_vector_kernel(const float* in, float* out, int n) {
    if (blockIdx.x == 0) {
        reinterpret_cast<float4*>(out)[threadIdx.x] =
            reinterpret_cast<const float4*>(in)[threadIdx.x];  // wide
    } else if (threadIdx.x == 5) {
        reinterpret_cast<char*>(out)[n + 7] = 1;  // narrow
    }
}
LAUNCHER(byte_of_a_vector, 2, 64)

// The write comes long after the read, when many other reads have been logged.
__global__ void write_after_many_reads_kernel(const float* in, float* out, int n) {
    __shared__ float tile[64];
    tile[threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    float sum = tile[63 - threadIdx.x];  // early read
    if (threadIdx.x < 32) {
        for (int round = 0; round < 40 * n; ++round) sum += tile[(round + threadIdx.x) % 32];
    } else {
        tile[threadIdx.x] = -1;  // late write
    }
    out[threadIdx.x] = sum;
}
LAUNCHER(write_after_many_reads, 1, 64)

__device__ unsigned tickets;
template <bool kDeviceWide>
__device__ void last_block_sums(const float* in, float* out) {
    out[1 + blockIdx.x] = in[blockIdx.x];  // publish
    kDeviceWide ? __threadfence() : __threadfence_block();
    if (atomicAdd(&tickets, 1) != gridDim.x - 1) return;
    float sum = 0;
    for (int block = 0; block < gridDim.x; ++block) sum += out[1 + block];  // collect
    out[0] = sum;
    tickets = 0;
}
__global__ void device_fence_kernel(const float* in, float* out, int) {
    last_block_sums<true>(in, out);
}
__global__ void block_fence_kernel(const float* in, float* out, int) {
    last_block_sums<false>(in, out);
}
LAUNCHER(device_fence, 8, 1)
LAUNCHER(block_fence, 8, 1)

__global__ void last_thread_reads_total_kernel(const float* in, float* out, int n) {
    __shared__ int total;
    if (threadIdx.x == 0) total = 0;
    __syncthreads();
    atomicAdd(&total, n);                   // contribute
    if (threadIdx.x == 63) out[0] = total;  // peek
}
LAUNCHER(last_thread_reads_total, 1, 64)

__global__ void folded_sum_kernel(const float* in, float* out, int n) {
    float sum;
#pragma unroll
    for (int i = 0; i < 4; ++i) sum += in[i];  // folded
    out[0] = sum;
}
LAUNCHER(folded_sum, 1, 1)

// The index is garbage only because of the race, so the race is what must be reported.
__global__ void racing_index_kernel(const float* in, float* out, int n) {
    __shared__ int order[64];
    order[threadIdx.x] = threadIdx.x;                // set order
    out[threadIdx.x] = in[order[63 - threadIdx.x]];  // use order
}
LAUNCHER(racing_index, 1, 64)

__global__ void move_kernel(const float* from, float* to) { to[threadIdx.x] = from[threadIdx.x]; }
__global__ void scale_kernel(const float* from, float* to, float by) {
    to[threadIdx.x] = by * from[threadIdx.x];
}
__global__ void set_kernel(float* to, float value) { *to = value; }
__global__ void stage_kernel(const float* from, float* to) {
    __shared__ float tile[256];
    tile[threadIdx.x] = __shfl_xor_sync(~0u, from[threadIdx.x], 1);
    __syncthreads();
    to[threadIdx.x] = tile[threadIdx.x ^ 1];
}

enum Route { copied, moved, staged, as_argument, managed, scaled, managed_by_device };

// Doubles the input on the host, and takes the result to the output by one of these routes.
extern "C" void from_host(const float* in, float* out, int route) {
    float host[256], *scratch;
    cudaMemcpy(host, in, sizeof host, cudaMemcpyDeviceToHost);
    for (float& value : host) value *= 2;
    route == managed || route == managed_by_device ? cudaMallocManaged(&scratch, sizeof host)
                                                   : cudaMalloc(&scratch, sizeof host);
    cudaMemcpy(scratch, host, sizeof host, cudaMemcpyDefault);
    if (route == copied) cudaMemcpy(out, scratch, sizeof host, cudaMemcpyDeviceToDevice);
    if (route == moved) move_kernel<<<1, 256>>>(scratch, out);
    if (route == staged) stage_kernel<<<1, 256>>>(scratch, out);
    if (route == as_argument) set_kernel<<<1, 1>>>(out, host[3]);
    if (route == scaled) scale_kernel<<<1, 256>>>(scratch, out, 3);
    if (route == managed || route == managed_by_device) {
        scale_kernel<<<1, 256>>>(in, scratch, 5);
        cudaDeviceSynchronize();
        for (int i = 0; route == managed && i < 100; ++i) scratch[i] = -1;
        move_kernel<<<1, 256>>>(scratch, out);
    }
    cudaFree(scratch);
}

__global__ void with_dynamic_shared() {}
extern "C" int opt_in(int kibibytes) {
    constexpr auto attribute = cudaFuncAttributeMaxDynamicSharedMemorySize;
    return cudaFuncSetAttribute(with_dynamic_shared, attribute, kibibytes << 10);
}
