// NVIDIA's own headers, which use the less common ways to synchronise.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>

#include <cuda/barrier>
#include <cuda/pipeline>

namespace cg = cooperative_groups;

__global__ void rotate_kernel(const int* in, int* out, int n) {
    cg::grid_group grid = cg::this_grid();
    const int i = grid.thread_rank();
    out[i] = in[i];
    for (int round = 0; round < 3; ++round) {
        grid.sync();
        const int next = out[(i + 50) % n];
        grid.sync();
        out[i] = next;
    }
}
extern "C" void rotate(const int* in, int* out, int n) {
    void* arguments[] = {&in, &out, &n};
    cudaLaunchCooperativeKernel((void*)rotate_kernel, n / 64, 64, arguments);
}
extern "C" void rotate_without_cooperation(const int* in, int* out, int n) {
    rotate_kernel<<<n / 64, 64>>>(in, out, n);
}

__global__ void wide_tiles_kernel(const int* in, int* out) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    auto tile = cg::tiled_partition<64>(cg::this_thread_block());
    out[i] = cg::reduce(tile, in[i], cg::plus<int>());
}
extern "C" void wide_tiles(const int* in, int* out, int n) {
    wide_tiles_kernel<<<n / 128, 128>>>(in, out);
}

__global__ void barrier_copy_kernel(const int* in, int* out) {
    __shared__ alignas(16) int tile[128];
#pragma nv_diag_suppress static_var_with_dynamic_init
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    auto block = cg::this_thread_block();
    if (threadIdx.x == 0) init(&barrier, blockDim.x);
    block.sync();
    cuda::memcpy_async(block, tile, in + blockIdx.x * 128, sizeof tile, barrier);
    barrier.arrive_and_wait();
    out[blockIdx.x * 128 + threadIdx.x] = tile[127 - threadIdx.x];
}
extern "C" void barrier_copy(const int* in, int* out, int n) {
    barrier_copy_kernel<<<n / 128, 128>>>(in, out);
}

__global__ void pipelined_kernel(const int* in, int* out, int tiles) {
    __shared__ alignas(16) int stages[2][128];
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
    auto block = cg::this_thread_block();
    auto pipeline = cuda::make_pipeline(block, &state);
    for (int used = 0, fetched = 0; used < tiles; ++used) {
        for (; fetched < tiles && fetched < used + 2; ++fetched) {
            pipeline.producer_acquire();
            cuda::memcpy_async(block, stages[fetched % 2], in + fetched * 128, sizeof stages[0],
                               pipeline);
            pipeline.producer_commit();
        }
        pipeline.consumer_wait();
        out[used * 128 + threadIdx.x] = stages[used % 2][127 - threadIdx.x];
        pipeline.consumer_release();
    }
}
extern "C" void pipelined(const int* in, int* out, int n) {
    pipelined_kernel<<<1, 128>>>(in, out, n / 128);
}

template <bool kWaits>
__global__ void group_copy_kernel(const int* in, int* out) {
    __shared__ alignas(16) int tile[128];
    auto block = cg::this_thread_block();
    cg::memcpy_async(block, tile, in + blockIdx.x * 128, sizeof tile);  // in flight
    kWaits ? cg::wait(block) : block.sync();
    out[blockIdx.x * 128 + threadIdx.x] = tile[127 - threadIdx.x];
}
extern "C" void group_copy(const int* in, int* out, int n) {
    group_copy_kernel<true><<<n / 128, 128>>>(in, out);
}
extern "C" void group_copy_without_wait(const int* in, int* out, int n) {
    group_copy_kernel<false><<<n / 128, 128>>>(in, out);
}
