// Every entry point takes (input, output, n, knob).
#include <unistd.h>

#include <chrono>

#define ENTRY(name) extern "C" void name(const float* in, float* out, int n, int knob)

__device__ int thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void scatter(const float* in, float* out, int n, int stride) {
    const int i = thread_index();
    const float value = in[i];          // the coalesced load
    out[(long)i * stride % n] = value;  // the strided store
}
ENTRY(one_warp_strided) { scatter<<<1, 32>>>(in, out, n, knob); }
ENTRY(strided) { scatter<<<n / 256, 256>>>(in, out, n, knob); }
ENTRY(blocks_of) { scatter<<<n / knob, knob>>>(in, out, n, 1); }
ENTRY(launch_for_each) {
    for (int at = 0; at < n; at += 256) scatter<<<1, 256>>>(in + at, out + at, 256, 1);
}

__global__ void reread(const float* in, float* out) { out[thread_index()] = in[threadIdx.x % 32]; }
ENTRY(same_line_everywhere) { reread<<<4, 64>>>(in, out); }

__global__ void column(const float* in, float* out, int width) {
    __shared__ float tile[33 * 32];
    for (int i = threadIdx.x; i < 33 * 32; i += 32) tile[i] = in[i];
    __syncthreads();
    out[threadIdx.x] = tile[threadIdx.x * width];  // down a column
}
ENTRY(shared_column) { column<<<1, 32>>>(in, out, knob); }

template <int WIDTH>
__global__ void four_neighbours(const float* in, float* out) {
    __shared__ float tile[33 * 32];
    for (int i = threadIdx.x; i < 33 * 32; i += 32) tile[i] = in[i];
    __syncthreads();
    const float* row = tile + threadIdx.x * WIDTH;
    out[threadIdx.x] = row[0] + row[1] + row[2] + row[3];  // four neighbours
}
ENTRY(neighbours) { (knob == 4 ? four_neighbours<4> : four_neighbours<5>)<<<1, 32>>>(in, out); }

__global__ void branch(const float* in, float* out, int lanes) {
    if (threadIdx.x >= lanes) return;
    out[threadIdx.x] = fmaf(in[threadIdx.x], 3.0f, 1.0f);  // only some lanes
}
ENTRY(some_lanes) { branch<<<1, 32>>>(in, out, knob); }

template <typename T>
__global__ void add_each(const float* in, T* total, int n) {
    T mine = 0;
    for (int i = thread_index(); i < n; i += gridDim.x * blockDim.x) mine += in[i];  // the walk
    atomicAdd(total, mine);  // the contended atomic
}
ENTRY(capped_sum) {
    cudaMemset(out, 0, sizeof(float));
    add_each<<<min(n / 256, knob), 256>>>(in, out, n);
}
ENTRY(integer_sum) {
    cudaMemset(out, 0, sizeof(int));
    add_each<<<n / 256, 256>>>(in, (int*)out, n);
}
ENTRY(grid_from_card) {
    int multiprocessors;
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    capped_sum(in, out, n, multiprocessors);
}

ENTRY(through_the_host) {
    float* host = new float[n];
    cudaMemcpy(host, in, n * sizeof(float), cudaMemcpyDeviceToHost);
    cudaMemcpy(out, host, n * sizeof(float), cudaMemcpyHostToDevice);
    cudaMemcpy(out, in, 8, cudaMemcpyDeviceToDevice);
    cudaMemset(out, 0, 12);
    delete[] host;
}

ENTRY(picks_by_size) { n < knob ? capped_sum(in, out, n, 1) : strided(in, out, n, 1); }

// As the last step of a recursive scan does: a larger size adds a launch at the front.
ENTRY(smallest_level_first) {
    if (n / 32 >= 256) smallest_level_first(in, out, n / 32, knob);
    strided(in, out, n, 1);
}

__global__ void add_to_bins(float* bins, int step) { atomicAdd(&bins[threadIdx.x * step % 32], 1); }
ENTRY(one_line_of_bins) {
    cudaMemset(out, 0, 128);
    add_to_bins<<<10, 32>>>(out, knob);
}

__global__ void runs(const float* in, float* out, int length) {
    float sum = 0;
    for (int i = 0; i < length; i++) sum += in[thread_index() * length + i];
    out[thread_index()] = sum;
}
ENTRY(run_per_thread) { runs<<<n / knob / 256, 256>>>(in, out, knob); }

// A knob of 1 asks for pinned memory, and 2 for managed memory.
float* scratch_for(int n, int knob) {
    float* scratch;
    if (knob == 1) cudaMallocHost(&scratch, n * sizeof(float));
    if (knob == 2) cudaMallocManaged(&scratch, n * sizeof(float));
    if (knob == 0) cudaMalloc(&scratch, n * sizeof(float));
    return scratch;
}
ENTRY(fresh_scratch) {
    float* scratch = scratch_for(n, knob);
    strided(in, scratch, n, 1);
    strided(scratch, out, n, 1);
    knob == 1 ? cudaFreeHost(scratch) : cudaFree(scratch);
}
ENTRY(kept_scratch) {
    static float* const scratch[] = {scratch_for(1 << 15, 0), scratch_for(1 << 15, 1),
                                     scratch_for(1 << 15, 2)};
    strided(in, scratch[knob], n, 1);
    strided(scratch[knob], out, n, 1);
}

ENTRY(host_loop) {
    for (volatile int i = 0; i < n / knob;) i = i + 1;
    strided(in, out, n, 1);
}
ENTRY(host_sleep) {
    usleep(knob);
    strided(in, out, n, 1);
}
ENTRY(watches_the_clock) {
    const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(knob);
    for (int i = 0; i < 3000 || std::chrono::steady_clock::now() < end; i++)
        std::chrono::steady_clock::now();
    strided(in, out, n, 1);
}
__global__ void raise_flag(int* flag) { *flag = 1; }
ENTRY(spins_on_a_flag) {
    static int* const flag = (int*)scratch_for(1, 1);
    *flag = 0;
    raise_flag<<<1, 1>>>(flag);
    while (!*(volatile int*)flag) {
    }
}

ENTRY(one_block_in_each_stream) {
    cudaStream_t streams[8];
    for (int s = 0; s < knob; s++) cudaStreamCreate(&streams[s]);
    for (int s = 0; s < 8; s++) add_each<<<1, 256, 0, streams[s % knob]>>>(in, out + s, n);
    for (int s = 0; s < knob; s++) cudaStreamDestroy(streams[s]);
}

ENTRY(leaks_pinned_memory) {
    scratch_for(1, 1);
    strided(in, out, n, 1);
}

__global__ void one_thread_walks(const float* in, float* out, int length) {
    float sum = in[thread_index()];
    if (thread_index() == 0)
        for (int i = 0; i < length; i++) sum += in[i];
    out[thread_index()] = sum;
}
ENTRY(long_first_block) { one_thread_walks<<<n / 256, 256>>>(in, out, knob ? knob : n); }

__global__ void four_at(const float* in, float* out, int width) {
    __shared__ float tile[4 * 32];
    for (int i = threadIdx.x; i < 4 * 32; i += 32) tile[i] = in[i];
    __syncthreads();
    const float* row = tile + threadIdx.x * width;
    out[threadIdx.x] = row[0] + row[1] + row[2] + row[3];
}
ENTRY(neighbours_at_a_given_width) { four_at<<<1, 32>>>(in, out, knob); }

__global__ void shifted(const float* in, float* out, int by) {
    out[threadIdx.x] = in[threadIdx.x + by];
}
ENTRY(shifted_warp) { shifted<<<1, 32>>>(in, out, knob); }

ENTRY(table_for_many_blocks) { reread<<<n / 32, 32>>>(in, out); }

// A knob of 0 keeps the loop rolled.
template <bool ROLLED>
__global__ void walk_down(const float* in, float* out, int rows) {
    float sum = 0;
    if (ROLLED) {
#pragma unroll 1
        for (int row = 0; row < rows; row++) sum += in[row * 32 + threadIdx.x];
    } else {
        for (int row = 0; row < rows; row++) sum += in[row * 32 + threadIdx.x];
    }
    out[threadIdx.x] = sum;
}
ENTRY(one_warp_walks) { (knob ? walk_down<false> : walk_down<true>)<<<1, 32>>>(in, out, n / 32); }

__global__ void passes(const float* in, float* out, int rows, int count) {
    float sum = 0;
    for (int pass = 0; pass < count; pass++)
        for (int row = 0; row < rows; row++) sum = fmaf(sum, 0.5f, in[row * 32 + threadIdx.x]);
    out[threadIdx.x] = sum;
}
ENTRY(several_passes) { passes<<<1, 32>>>(in, out, n / 32, knob); }

__constant__ float taps[2048];
__global__ void weigh(const float* in, float* out, int count) {
    __shared__ float staged[2304];
    for (int i = threadIdx.x; i < 2304; i += 256) staged[i] = in[i];
    __syncthreads();
    float sum = 0;
    for (int j = 0; j < count; ++j) sum += staged[threadIdx.x + j] * taps[j];
    out[thread_index()] = sum;
}
ENTRY(constant_table) { weigh<<<4, 256>>>(in, out, knob); }

template <class Bin>
__global__ void bin(const float* in, float* out, int n) {
    __shared__ Bin bins[64];
    bins[threadIdx.x] = 0;
    for (int i = threadIdx.x; i < n; i += 32) atomicAdd(&bins[int(in[i]) + threadIdx.x], Bin(2));
    out[threadIdx.x] = bins[threadIdx.x];
}
ENTRY(shared_bins) { (knob ? bin<float> : bin<int>)<<<1, 32>>>(in, out, n); }

ENTRY(grid_for_each_power) {
    for (int gap = 1; gap < n / 256; gap *= 2) scatter<<<n / 256 - gap, 256>>>(in, out, n, 1);
}

__global__ void long_stride(const float* in, float* out, int n) {
    float sum = 0;
    for (long long i = thread_index(); i < n; i += 1LL * gridDim.x * blockDim.x) sum += in[i];
    out[thread_index()] = sum;
}
ENTRY(capped_grid) { long_stride<<<knob, 256>>>(in, out, n); }
ENTRY(one_block_of) { long_stride<<<1, knob>>>(in, out, n); }
