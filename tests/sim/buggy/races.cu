// Races inside one kernel. The marks are on the two accesses, which may share a line.
#include "../cases.cuh"

__global__ void reverse_tile(const float* in, float* out) {
    __shared__ float tile[128];
    tile[threadIdx.x] = in[threadIdx.x];         // <- race
    out[threadIdx.x] = tile[127 - threadIdx.x];  // <- race
}
CASE(no_barrier_after_loading_a_tile) { reverse_tile<<<1, 128>>>(in, out); }

__global__ void reuse_tile(const float* in, float* out, int rounds) {
    __shared__ float tile[128];
    float sum = 0;
    for (int round = 0; round < rounds; ++round) {
        tile[threadIdx.x] = in[round * 128 + threadIdx.x];  // <- race
        __syncthreads();
        sum += tile[127 - threadIdx.x];  // <- race
    }
    out[threadIdx.x] = sum;
}
CASE(no_barrier_before_loading_the_next_tile) { reuse_tile<<<1, 128>>>(in, out, 3); }

__global__ void tree(const float* in, float* out) {
    __shared__ float tile[256];
    const int t = threadIdx.x;
    tile[t] = in[t];
    __syncthreads();
    for (int step = blockDim.x / 2; step > 0; step /= 2)
        if (t < step) tile[t] += tile[t + step];  // <- race
    __syncthreads();
    if (t == 0) *out = tile[0];
}
CASE(no_barrier_between_the_levels_of_a_tree) { tree<<<1, 256>>>(in, out); }

__global__ void scan_in_place(const float* in, float* out) {
    __shared__ float tile[128];
    const int t = threadIdx.x;
    tile[t] = in[t];
    for (int step = 1; step < blockDim.x; step *= 2) {
        __syncthreads();
        if (t >= step) tile[t] += tile[t - step];  // <- race
    }
    out[t] = tile[t];
}
CASE(scan_reads_and_writes_in_one_step) { scan_in_place<<<1, 128>>>(in, out); }

__global__ void late_zero(const float* in, float* out) {
    __shared__ float total;
    if (threadIdx.x == 0) total = 0;     // <- race
    atomicAdd(&total, in[threadIdx.x]);  // <- race
    __syncthreads();
    if (threadIdx.x == 0) *out = total;
}
CASE(no_barrier_after_zeroing_a_shared_total) { late_zero<<<1, 128>>>(in, out); }

__global__ void early_read(const float* in, float* out) {
    __shared__ int count;
    if (threadIdx.x == 0) count = 0;
    __syncthreads();
    atomicAdd(&count, in[threadIdx.x] > 0);  // <- race
    if (threadIdx.x == 0) *out = count;      // <- race
}
CASE(no_barrier_before_reading_a_shared_total) { early_read<<<1, 128>>>(in, out); }

__global__ void reuse_for_the_sum(const float* in, float* out) {
    __shared__ float tile[128];
    tile[threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    const float maximum = tile[0];                        // <- race
    tile[threadIdx.x] = expf(in[threadIdx.x] - maximum);  // <- race
    __syncthreads();
    out[threadIdx.x] = tile[127 - threadIdx.x];
}
CASE(softmax_reuses_its_tile_too_soon) { reuse_for_the_sum<<<1, 128>>>(in, out); }

__global__ void warp_barrier_only(const float* in, float* out) {
    __shared__ float tile[64];
    tile[threadIdx.x] = in[threadIdx.x];  // <- race
    __syncwarp();
    out[threadIdx.x] = tile[threadIdx.x ^ 32];  // <- race
}
CASE(syncwarp_between_warps) { warp_barrier_only<<<1, 64>>>(in, out); }

__global__ void volatile_tile(const float* in, float* out) {
    __shared__ volatile float tile[64];
    tile[threadIdx.x] = in[threadIdx.x];  // <- race
    __threadfence_block();
    out[threadIdx.x] = tile[threadIdx.x ^ 32];  // <- race
}
CASE(volatile_and_a_fence_instead_of_a_barrier) { volatile_tile<<<1, 64>>>(in, out); }

__global__ void shared_histogram(const float* in, float* out) {
    __shared__ int bins[32];
    if (threadIdx.x < 32) bins[threadIdx.x] = 0;
    __syncthreads();
    ++bins[int(in[threadIdx.x]) + 9];  // <- race
    __syncthreads();
    if (threadIdx.x < 32) out[threadIdx.x] = bins[threadIdx.x];
}
CASE(shared_histogram_without_atomics) { shared_histogram<<<1, 128>>>(in, out); }

__global__ void plain_total(const float* in, float* total) {
    if (threadIdx.x == 0) *total += in[blockIdx.x];  // <- race
}
CASE(blocks_add_without_atomics) {
    cudaMemset(out, 0, sizeof(float));
    plain_total<<<8, 32>>>(in, out);
}

__global__ void plain_count(int* count) {
    ++*count;  // <- race
}
CASE(threads_count_without_atomics) { plain_count<<<1, 64>>>(Scratch<int>(1, true)); }

__global__ void zero_in_the_kernel(const float* in, float* out) {
    if (global_index() == 0) *out = 0;  // <- race
    __syncthreads();
    atomicAdd(out, in[global_index()]);  // <- race
}
CASE(first_block_zeroes_the_total) { zero_in_the_kernel<<<4, 128>>>(in, out); }

__global__ void normalise(const float* in, float* out, float* total) {
    atomicAdd(total, in[global_index()]);  // <- race
    __syncthreads();
    out[global_index()] = in[global_index()] / *total;  // <- race
}
CASE(syncthreads_as_a_grid_barrier) { normalise<<<4, 128>>>(in, out, Scratch<float>(1, true)); }

__global__ void reverse_all(float* data, int n) {
    if (global_index() < n) data[global_index()] = data[n - 1 - global_index()];  // <- race
}
CASE(reverse_in_place_with_every_thread) {
    cudaMemcpy(out, in, n * sizeof(float), cudaMemcpyDeviceToDevice);
    reverse_all<<<blocks_for(n), 128>>>(out, n);
}

__global__ void smooth(float* data, int n) {
    const int i = global_index();
    if (i + 1 >= n) return;
    const float right = data[i + 1];  // <- race
    __syncthreads();
    data[i] = right + 0.5f;  // <- race
}
CASE(stencil_in_place_across_blocks) {
    cudaMemcpy(out, in, n * sizeof(float), cudaMemcpyDeviceToDevice);
    smooth<<<blocks_for(n), 128>>>(out, n);
}

__global__ void forget_the_block(const float* in, float* out) {
    out[threadIdx.x] = in[global_index()];  // <- race
}
CASE(index_without_the_block) { forget_the_block<<<4, 128>>>(in, out); }

__global__ void checked_maximum(const float* in, float* best) {
    const float mine = in[blockIdx.x] + 20 * blockIdx.x;
    if (mine > *best) *best = mine;  // <- race
}
CASE(maximum_by_check_and_store) { checked_maximum<<<8, 1>>>(in, Scratch<float>(1, true)); }

__global__ void unfenced_ticket(const float* in, float* out, float* partial, int* done) {
    partial[blockIdx.x] = in[blockIdx.x];  // <- race
    if (atomicAdd(done, 1) != gridDim.x - 1) return;
    float sum = 0;
    for (int i = 0; i < gridDim.x; ++i) sum += partial[i];  // <- race
    *out = sum;
}
CASE(ticket_without_a_fence_before_it) {
    unfenced_ticket<<<3, 1>>>(in, out, Scratch<float>(3), Scratch<int>(1, true));
}

__global__ void ticket_too_early(const float* in, float* out, float* partial, int* done) {
    const int ticket = atomicAdd(done, 1);
    __threadfence();
    partial[blockIdx.x] = in[blockIdx.x];  // <- race
    __threadfence();
    if (ticket == gridDim.x - 1) *out = partial[(blockIdx.x + 1) % 3];  // <- race
}
CASE(ticket_taken_before_the_store) {
    ticket_too_early<<<3, 1>>>(in, out, Scratch<float>(3), Scratch<int>(1, true));
}

__global__ void lockstep_tail(const float* in, float* out) {
    __shared__ volatile float tile[64];
    const int t = threadIdx.x;
    tile[t] = in[t], tile[t + 32] = in[t + 32];
    __syncthreads();
    for (int step = 32; step > 0; step /= 2) tile[t] += tile[t + step];  // <- warp_hazard
    if (t == 0) *out = tile[0];
}
CASE(warp_synchronous_reduction) { lockstep_tail<<<1, 32>>>(in, out); }

__global__ void unrolled_tail(const float* in, float* out) {
    __shared__ volatile float tile[64];
    const int t = threadIdx.x;
    tile[t] = t < 3 ? in[t] : 0, tile[t + 32] = 0;
    __syncthreads();
    tile[t] += tile[t + 16];  // <- warp_hazard
    tile[t] += tile[t + 8];
    tile[t] += tile[t + 4];
    tile[t] += tile[t + 2];
    tile[t] += tile[t + 1];
    if (t == 0) *out = tile[0];
}
CASE(unrolled_volatile_reduction) { unrolled_tail<<<1, 32>>>(in, out); }

__global__ void swap_lanes(const float* in, float* out) {
    __shared__ float tile[32];
    tile[threadIdx.x] = in[threadIdx.x];       // <- race
    out[threadIdx.x] = tile[threadIdx.x ^ 1];  // <- race
}
CASE(lanes_exchange_without_syncwarp) { swap_lanes<<<1, 32>>>(in, out); }

// The first pair that is seen is within warp 0, but __syncwarp would not be enough.
__global__ void rotate_tile(const float* in, float* out) {
    __shared__ float tile[64];
    tile[threadIdx.x] = in[threadIdx.x];               // <- race
    out[threadIdx.x] = tile[(threadIdx.x + 63) % 64];  // <- race
}
CASE(lanes_and_warps_race_at_the_same_lines) { rotate_tile<<<1, 64>>>(in, out); }

__global__ void plain_tail(const float* in, float* out) {
    __shared__ float tile[32];
    const int t = threadIdx.x;
    tile[t] = in[t];
    __syncthreads();
    for (int step = 16; step > 0; step /= 2)
        if (t < step) tile[t] += tile[t + step];  // <- race
    if (t == 0) *out = tile[0];
}
CASE(last_warp_with_neither_volatile_nor_syncwarp) { plain_tail<<<1, 32>>>(in, out); }

__global__ void count_for_the_block(int* count) {
    atomicAdd_block(count, 1);  // <- race
}
CASE(block_scoped_atomic_between_blocks) { count_for_the_block<<<2, 64>>>(Scratch<int>(1, true)); }

__global__ void count_in_two_scopes(int* count) {
    if (blockIdx.x == 0) atomicAdd_block(count, 1);  // <- race
    if (blockIdx.x == 1) atomicMax(count, 500);      // <- race
}
CASE(block_scoped_and_device_wide_atomics) {
    count_in_two_scopes<<<2, 64>>>(Scratch<int>(1, true));
}

__global__ void raise_flag(const float* in, float* out) {
    if (in[global_index()] > 0) *out = 1;  // <- same_value_write
}
CASE(many_threads_raise_one_flag) { raise_flag<<<4, 128>>>(in, out); }

__global__ void raise_flag_once(float* out) {
    if (threadIdx.x == 0) *out = 1;  // <- same_value_write
}
CASE(each_block_raises_one_flag) { raise_flag_once<<<4, 128>>>(out); }

__global__ void copy_by_thread_index(const float* in, float* out) {
    out[threadIdx.x] = in[threadIdx.x];  // <- same_value_write
}
CASE(the_index_leaves_out_the_block) { copy_by_thread_index<<<4, 128>>>(in, out); }

__global__ void swap_with_mirror(float* out, int n) {
    const int i = global_index();
    const float front = out[i];  // <- race
    out[n - 1 - i] = front;      // <- race
}
CASE(every_pair_has_two_owners) {
    cudaMemcpy(out, in, n * sizeof(float), cudaMemcpyDeviceToDevice);
    swap_with_mirror<<<1, 128>>>(out, 128);
}
