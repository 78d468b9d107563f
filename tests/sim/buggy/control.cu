// Barriers, masks, and kernels that stop early or never stop.
#include <cassert>

#include "../cases.cuh"

__global__ void barrier_in_a_guard(const float* in, float* out, int active) {
    __shared__ float tile[128];
    tile[threadIdx.x] = 0;
    if (threadIdx.x < active) {
        tile[threadIdx.x] = in[threadIdx.x];
        __syncthreads();  // <- barrier_divergence
        out[128 + threadIdx.x] = tile[0];
    }
    __syncthreads();
    out[threadIdx.x] = tile[1];
}
CASE(barrier_that_some_warps_skip) { barrier_in_a_guard<<<1, 128>>>(in, out, 64); }
CASE(barrier_that_some_lanes_skip) { barrier_in_a_guard<<<1, 32>>>(in, out, 20); }

__global__ void barrier_in_the_step(const float* in, float* out) {
    __shared__ float tile[128];
    tile[threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    for (int step = blockDim.x / 2; step > 0; step /= 2)
        if (threadIdx.x < step) {
            tile[threadIdx.x] += tile[threadIdx.x + step];
            __syncthreads();  // <- barrier_divergence
        }
    __syncthreads();
    out[threadIdx.x] = tile[0];
}
CASE(barrier_inside_the_active_half_of_a_tree) { barrier_in_the_step<<<1, 128>>>(in, out); }

__global__ void barrier_in_a_stride_loop(const float* in, float* out, int n) {
    float sum = 0;
    for (int i = threadIdx.x; i < n; i += blockDim.x) {
        sum += in[i];
        __syncthreads();  // <- barrier_divergence
    }
    out[threadIdx.x] = __syncthreads_count(sum > 0);
}
CASE(barrier_in_a_loop_of_uneven_length) { barrier_in_a_stride_loop<<<1, 128>>>(in, out, n); }

__global__ void mask_without_the_caller(const float* in, float* out) {
    out[threadIdx.x] = __shfl_down_sync(0xffff, in[threadIdx.x], 1);  // <- bad_mask
}
CASE(shuffle_mask_of_sixteen_bits) { mask_without_the_caller<<<1, 32>>>(in, out); }

__global__ void vote_with_a_count(const float* in, float* out) {
    out[threadIdx.x] = __any_sync(32, in[threadIdx.x] > 0);  // <- bad_mask
}
CASE(lane_count_as_a_mask) { vote_with_a_count<<<1, 32>>>(in, out); }

__global__ void shuffle_in_a_branch(const float* in, float* out) {
    float value = in[threadIdx.x];
    if (threadIdx.x < 16) value += __shfl_down_sync(kAll, value, 8);  // <- bad_mask
    __syncthreads();
    out[threadIdx.x] = value;
}
CASE(full_mask_in_a_divergent_branch) { shuffle_in_a_branch<<<1, 64>>>(in, out); }

__global__ void wait_for_nobody(volatile int* flag) {
    while (*flag == 0) continue;  // <- deadlock
}
CASE(flag_that_nobody_raises) { wait_for_nobody<<<2, 32>>>(Scratch<int>(1, true)); }

__global__ void keep_the_lock(int* lock) {
    while (atomicCAS(lock, 0, 1) != 0) continue;  // <- deadlock
}
CASE(lock_never_released) { keep_the_lock<<<2, 1>>>(Scratch<int>(1, true)); }

__global__ void wait_across_a_barrier() {
    __shared__ volatile int ready;
    if (threadIdx.x == 0) ready = 0;
    __syncthreads();
    while (threadIdx.x >= 32 && !ready) continue;  // <- deadlock
    __syncthreads();
    ready = 1;
}
CASE(flag_raised_only_after_the_barrier) { wait_across_a_barrier<<<1, 64>>>(); }

__global__ void step_stays_zero(volatile float* out, int step) {
    for (; step < 32; step *= 2) out[threadIdx.x] = step;  // <- deadlock
}
CASE(step_that_starts_at_zero) { step_stays_zero<<<1, 32>>>(out, 0); }

__global__ void count_the_wrong_way(const float* in, float* out, unsigned n) {
    float sum = 0;
    for (unsigned i = n; i > 0; ++i) sum += in[i % n];  // <- budget
    *out = sum;
}
CASE(loop_that_counts_the_wrong_way) { count_the_wrong_way<<<1, 1>>>(in, out, n); }

__global__ void insist(const float* in) {
    assert(in[threadIdx.x] >= 0);  // <- assertion
}
CASE(failed_assertion) { insist<<<1, 128>>>(in); }

__global__ void give_up(const float* in) {
    if (in[threadIdx.x] < 0) __trap();  // <- trap
}
CASE(explicit_trap) { give_up<<<1, 128>>>(in); }

__device__ __noinline__ float tree_sum(const float* data, int count) {
    if (count == 0) return *data;
    return tree_sum(data, count - count / 2) + tree_sum(data, count / 2);  // <- stack_overflow
}
__global__ void recurse(const float* in, float* out, int n) { *out = tree_sum(in, n); }
CASE(recursion_without_a_base_case) { recurse<<<1, 1>>>(in, out, n); }

CASE(surface_object) {
    cudaResourceDesc resource = {};
    cudaSurfaceObject_t surface;
    cudaCreateSurfaceObject(&surface, &resource);  // <- unsupported
}

__global__ void gather(cudaTextureObject_t texture, float* out) {
    *out = tex2Dgather<float4>(texture, 0, 0).x;  // <- unsupported
}
CASE(texture_gather) { gather<<<1, 1>>>(0, out); }

__global__ void sample(cudaTextureObject_t texture, float* out) {
    *out = tex1Dfetch<float>(texture, 0);  // <- out_of_bounds
}
CASE(texture_never_created) { sample<<<1, 1>>>(0, out); }
