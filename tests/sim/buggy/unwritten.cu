// Values that nothing wrote. The mark is on the line that reads one.
#include "../cases.cuh"

__global__ void accumulate_into_output(const float* in, float* out, int n) {
    if (global_index() < n) out[global_index()] += in[global_index()];  // <- uninitialized
}
CASE(output_accumulated_without_zeroing) {
    accumulate_into_output<<<blocks_for(n), 128>>>(in, out, n);
}

__global__ void atomic_total(const float* in, float* total) {
    atomicAdd(total, in[threadIdx.x]);  // <- uninitialized
}
CASE(atomic_total_without_zeroing) { atomic_total<<<1, 128>>>(in, out); }

__global__ void write_partials(const float* in, float* partial) {
    partial[blockIdx.x] = in[blockIdx.x];
}
__global__ void add_partials(const float* partial, float* out, int count) {
    float sum = 0;
    for (int i = 0; i < count; ++i) sum += partial[i];  // <- uninitialized
    *out = sum;
}
CASE(second_pass_reads_more_than_the_first_wrote) {
    Scratch<float> partial(8);
    write_partials<<<7, 1>>>(in, partial);
    add_partials<<<1, 1>>>(partial, out, 8);
}
CASE(memset_without_sizeof) {
    Scratch<float> partial(8);
    cudaMemset(partial, 0, 8);
    add_partials<<<1, 1>>>(partial, out, 8);
}
CASE(garbage_moved_by_a_copy_first) {
    Scratch<float> garbage(8), moved(8, true);
    cudaMemcpy(moved, garbage, 8 * sizeof(float), cudaMemcpyDeviceToDevice);
    add_partials<<<1, 1>>>(moved, out, 8);
}

__global__ void unset_accumulator(const float* in, float* out, int n) {
    float sum;
    for (int i = threadIdx.x; i < n; i += blockDim.x) sum += in[i];  // <- uninitialized
    out[threadIdx.x] = sum;
}
CASE(register_accumulator_never_set) { unset_accumulator<<<1, 32>>>(in, out, n); }

__global__ void unset_maximum(const float* in, float* out, int n) {
    float best;
    for (int i = 0; i < n; ++i) best = fmaxf(best, in[i]);  // <- uninitialized
    *out = best;
}
CASE(running_maximum_never_set) { unset_maximum<<<1, 1>>>(in, out, n); }

__global__ void unpadded_tile(const float* in, float* out, int n) {
    __shared__ float tile[128];
    const int t = threadIdx.x;
    if (global_index() < n) tile[t] = in[global_index()];
    for (int step = 64; step > 0; step /= 2) {
        __syncthreads();
        if (t < step) tile[t] += tile[t + step];  // <- uninitialized
    }
    if (t == 0) out[blockIdx.x] = tile[0];
}
CASE(last_tile_not_padded_with_zeros) { unpadded_tile<<<blocks_for(n), 128>>>(in, out, n); }

__global__ void shared_counter(const float* in, float* out) {
    __shared__ int count;
    if (in[threadIdx.x] > 0) atomicAdd(&count, 1);  // <- uninitialized
    __syncthreads();
    if (threadIdx.x == 0) *out = count;
}
CASE(shared_counter_not_zeroed) { shared_counter<<<1, 128>>>(in, out); }

__global__ void all_warp_totals(const float* in, float* out) {
    __shared__ float totals[32];
    const float mine = warp_sum(in[threadIdx.x]);
    if (threadIdx.x % 32 == 0) totals[threadIdx.x / 32] = mine;
    __syncthreads();
    if (threadIdx.x >= 32) return;
    const float total = warp_sum(totals[threadIdx.x]);  // <- uninitialized
    if (threadIdx.x == 0) *out = total;
}
CASE(totals_of_warps_that_do_not_exist) { all_warp_totals<<<1, 128>>>(in, out); }

__global__ void first_block_only(const float* in, float* out) {
    __shared__ float scale[2];
    if (global_index() < 2) scale[threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    out[global_index()] = scale[threadIdx.x % 2];  // <- uninitialized
}
CASE(shared_memory_set_only_in_the_first_block) { first_block_only<<<2, 64>>>(in, out); }

__global__ void times_zero(const float* in, float* out, int width) {
    __shared__ float a[32], b[32];
    a[threadIdx.x] = threadIdx.x < width ? in[threadIdx.x] : 0;
    if (threadIdx.x < width) b[threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < 32; ++k) sum += a[k] * b[k];  // <- uninitialized
    out[threadIdx.x] = sum;
}
CASE(garbage_times_zero_may_be_nan) { times_zero<<<1, 32>>>(in, out, 20); }

__global__ void local_counts(const float* in, float* out, int n) {
    int counts[20];
    for (int i = 0; i < n; ++i) ++counts[int(in[i]) + 9];  // <- uninitialized
    out[0] = counts[int(in[0]) + 9];
}
CASE(local_array_not_zeroed) { local_counts<<<1, 1>>>(in, out, n); }

__global__ void gather(const float* in, float* out, const unsigned* order) {
    const unsigned from = order[threadIdx.x];  // <- uninitialized
    out[threadIdx.x] = in[from % 64];
}
CASE(garbage_as_an_index) { gather<<<1, 32>>>(in, out, Scratch<unsigned>(32)); }

__global__ void skip_visited(float* out, const int* visited) {
    if (visited[threadIdx.x]) return;  // <- uninitialized
    out[threadIdx.x] = 1;
}
CASE(garbage_as_a_condition) { skip_visited<<<1, 32>>>(out, Scratch<int>(32)); }

// The comparison with NaN is false, so the store is not even made.
__global__ void maximum_of_unpadded_tile(const float* in, float* out, int width) {
    __shared__ volatile float tile[128];
    const int t = threadIdx.x;
    if (t < width) tile[t] = in[t];
    for (int step = 64; step > 0; step /= 2) {
        __syncthreads();
        if (t < step && tile[t + step] > tile[t]) tile[t] = 1 + t;  // <- uninitialized
    }
    if (t == 0) *out = tile[0];
}
CASE(garbage_decides_a_store) { maximum_of_unpadded_tile<<<1, 128>>>(in, out, 100); }

__global__ void choose_value(const float* in, float* out, const int* flags) {
    float value = 0;
    if (flags[threadIdx.x] > 0) value = in[threadIdx.x];  // <- uninitialized
    out[threadIdx.x] = value;
}
CASE(garbage_decides_a_register) { choose_value<<<1, 32>>>(in, out, Scratch<int>(32)); }

__global__ void maybe_synchronise(float* out, const int* flag) {
    if (*flag > 0) __syncthreads();  // <- uninitialized
    out[threadIdx.x] = 1;
}
CASE(garbage_decides_a_barrier) { maybe_synchronise<<<1, 64>>>(out, Scratch<int>(1)); }

__global__ void return_before_loading(const float* in, float* out, int width) {
    __shared__ float tile[64];
    if (threadIdx.x >= width) return;
    tile[threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    out[threadIdx.x] = tile[63 - threadIdx.x];  // <- uninitialized
}
CASE(the_thread_that_loads_has_returned) { return_before_loading<<<1, 64>>>(in, out, 40); }

__global__ void shuffle_from_the_exited(const float* in, float* out, int active) {
    if (threadIdx.x >= active) return;
    float value = in[threadIdx.x];
    for (int step = 16; step > 0; step /= 2)
        value += __shfl_down_sync(kAll, value, step);  // <- bad_mask
    if (threadIdx.x == 0) *out = value;
}
CASE(sum_over_lanes_that_have_exited) { shuffle_from_the_exited<<<1, 32>>>(in, out, 20); }
