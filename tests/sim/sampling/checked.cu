// Programs for checks on a sample of blocks. Most go wrong only when n is large.
#include "../cases.cuh"

template <bool kSecondBarrier>
__global__ void reverse_tiles(const float* in, float* out, int n) {
    __shared__ float tile[128];
    for (int start = blockIdx.x * 128; start < n; start += gridDim.x * 128) {
        tile[threadIdx.x] = in[start + threadIdx.x];  // fill tile
        __syncthreads();
        out[start + threadIdx.x] = tile[127 - threadIdx.x];  // read tile
        if (kSecondBarrier) __syncthreads();
    }
}
CASE(race_on_the_second_lap) { reverse_tiles<false><<<n / 128 - 1, 128>>>(in, out, n); }
CASE(race_in_a_small_grid) { reverse_tiles<false><<<2, 128>>>(in, out, n); }
CASE(right_laps) { reverse_tiles<true><<<2, 128>>>(in, out, n); }

__global__ void copy(const float* in, float* out, int n) {
    if (global_index() < n) out[global_index()] = in[global_index()];
}
__global__ void copy_and_spill(const float* in, float* out, int n) {
    const int i = global_index();
    out[i] = in[i];
    if (threadIdx.x == 0 && blockIdx.x == gridDim.x - 1) out[i - 1] = 100;
}
CASE(race_between_the_last_two_blocks) { copy_and_spill<<<n / 128, 128>>>(in, out, n); }

CASE(race_between_kernels_in_two_streams) {
    Scratch<float> middle(n, true);
    cudaDeviceSynchronize();
    Stream first, second;
    copy<<<blocks_for(n), 128, 0, first>>>(in, middle, n);
    copy<<<blocks_for(n), 128, 0, second>>>(middle, out, n);
    cudaDeviceSynchronize();
}
CASE(race_between_a_copy_and_a_kernel) {
    Scratch<float> middle(n, true);
    cudaDeviceSynchronize();
    Stream first, second;
    copy<<<blocks_for(n), 128, 0, first>>>(in, middle, n);
    cudaMemcpyAsync(out, middle, n * sizeof(float), cudaMemcpyDeviceToDevice, second);
    cudaDeviceSynchronize();
}

__global__ void one_block_overruns(float* scratch, int size) {
    scratch[blockIdx.x == 777 ? size : blockIdx.x] = 1;
}
CASE(overrun_outside_the_sample) {
    one_block_overruns<<<n / 128, 1>>>(Scratch<float>(n / 128), n / 128);
}

__device__ float partial_sums[1024];
__global__ void store_partial_sums(const float* in) {
    partial_sums[blockIdx.x] = in[global_index()];
}
CASE(fixed_scratch) { store_partial_sums<<<n / 128, 1>>>(in); }

// fmaxf hides the NaN that unwritten memory holds, so the output looks right.
__global__ void maximum_with_padding(const float* in, float* out) {
    __shared__ float tile[129];
    tile[threadIdx.x] = in[global_index()];
    __syncthreads();
    out[global_index()] = fmaxf(tile[threadIdx.x], tile[threadIdx.x + 1]);
}
CASE(unwritten_value_in_the_output) { maximum_with_padding<<<n / 128, 128>>>(in, out); }
CASE(right_after_overwriting_garbage) {
    maximum_with_padding<<<n / 128, 128>>>(in, out);
    copy<<<blocks_for(n, 96), 96>>>(in, out, n);
}

// Each block waits for the one before it. The last reads what the first wrote, and only the blocks
// between them order the two.
__global__ void relay(const float* in, float* out, int* turn) {
    while (atomicAdd(&turn[blockIdx.x], 0) == 0 && blockIdx.x > 0) {
    }
    __threadfence();
    out[blockIdx.x] = blockIdx.x ? out[0] : in[0];
    __threadfence();
    atomicExch(&turn[blockIdx.x + 1], 1);
}
CASE(right_through_a_chain_of_blocks) { relay<<<500, 1>>>(in, out, Scratch<int>(501, true)); }

CASE(right_with_data_from_unchecked_blocks) {
    Scratch<float> middle(n);
    copy<<<blocks_for(n, 96), 96>>>(in, middle, n);
    copy<<<blocks_for(n), 128>>>(middle, out, n);
}
