// NVIDIA's own libraries, which use many unusual techniques.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/sort.h>
#include <thrust/transform.h>

#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <cuda/atomic>
#include <cuda/barrier>

#include "../cases.cuh"

namespace cg = cooperative_groups;

// Runs a CUB algorithm twice: to size its temporary storage, and then with it.
template <class Algorithm>
static void with_storage(Algorithm algorithm) {
    size_t bytes = 0;
    algorithm(nullptr, bytes);
    algorithm(Scratch<char>(bytes), bytes);
}

struct Positive {
    __host__ __device__ bool operator()(float x) const { return x > 0; }
};
struct Twice {
    __host__ __device__ float operator()(float x) const { return 2 * x; }
};
struct Less {
    __host__ __device__ bool operator()(float a, float b) const { return a < b; }
};

CASE(large_sum_with_cub) {
    with_storage(
        [&](void* storage, size_t& bytes) { cub::DeviceReduce::Sum(storage, bytes, in, out, n); });
}

CASE(large_scan_with_cub) {
    with_storage([&](void* storage, size_t& bytes) {
        cub::DeviceScan::InclusiveSum(storage, bytes, in, out, n);
    });
}

CASE(large_sort_with_cub) {
    with_storage([&](void* storage, size_t& bytes) {
        cub::DeviceRadixSort::SortKeys(storage, bytes, in, out, n);
    });
}

CASE(large_filter_with_cub) {
    Scratch<int> kept(1);
    with_storage([&](void* storage, size_t& bytes) {
        cub::DeviceSelect::If(storage, bytes, in, out, kept.data, n, Positive());
    });
}

CASE(large_sort_by_merging_with_thrust) {
    thrust::device_vector<float> values(thrust::device_pointer_cast(in),
                                        thrust::device_pointer_cast(in + n));
    thrust::sort(values.begin(), values.end(), Less());
    thrust::copy(values.begin(), values.end(), thrust::device_pointer_cast(out));
}

CASE(double_with_thrust) { thrust::transform(thrust::device, in, in + n, out, Twice()); }

CASE(positives_with_thrust) {
    const float count = thrust::count_if(thrust::device, in, in + n, Positive());
    cudaMemcpy(out, &count, sizeof count, cudaMemcpyHostToDevice);
}

__global__ void block_reduce_kernel(const float* in, float* out, int n) {
    using Reduce = cub::BlockReduce<float, 128>;
    __shared__ Reduce::TempStorage storage;
    float value;  // Unset past the end. The count of valid threads keeps that out of the result.
    if (global_index() < n) value = in[global_index()];
    value = Reduce(storage).Sum(value, min(128, n - int(blockIdx.x) * 128));
    if (threadIdx.x == 0) atomicAdd(out, value);
}
CASE(sum_with_a_partly_valid_cub_block) {
    cudaMemset(out, 0, sizeof(float));
    block_reduce_kernel<<<blocks_for(n), 128>>>(in, out, n);
}

__global__ void block_scan_kernel(const float* in, float* out, int n) {
    using Scan = cub::BlockScan<float, 128>;
    __shared__ Scan::TempStorage storage;
    float items[8];
    cub::LoadDirectBlocked(threadIdx.x, in, items, n, 0.f);
    Scan(storage).InclusiveSum(items, items);
    cub::StoreDirectBlocked(threadIdx.x, out, items, n);
}
CASE(scan_with_a_cub_block) { block_scan_kernel<<<1, 128>>>(in, out, n); }

__global__ void block_sort_kernel(const float* in, float* out, int n) {
    using Sort = cub::BlockRadixSort<float, 128, 8>;
    __shared__ Sort::TempStorage storage;
    float items[8];
    cub::LoadDirectBlocked(threadIdx.x, in, items, n, INFINITY);
    Sort(storage).Sort(items);
    cub::StoreDirectBlocked(threadIdx.x, out, items, n);
}
CASE(sort_with_a_cub_block) { block_sort_kernel<<<1, 128>>>(in, out, n); }

__global__ void grid_sync_kernel(const float* in, float* out, int n, float* copy) {
    const cg::grid_group grid = cg::this_grid();
    for (int round = 0; round < 3; ++round) {
        for (int i = grid.thread_rank(); i < n; i += grid.size()) copy[i] = round ? out[i] : in[i];
        grid.sync();
        for (int i = grid.thread_rank(); i < n; i += grid.size()) out[i] = copy[n - 1 - i];
        grid.sync();
    }
}
CASE(reverse_across_grid_syncs) {
    Scratch<float> copy(n);
    int per_multiprocessor, multiprocessors;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_multiprocessor, grid_sync_kernel, 256, 0);
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    void* arguments[] = {&in, &out, &n, &copy.data};
    cudaLaunchCooperativeKernel((void*)grid_sync_kernel, per_multiprocessor * multiprocessors, 256,
                                arguments);
}

__global__ void tiles_kernel(const float* in, float* out, int n) {
    const auto tile = cg::tiled_partition<64>(cg::this_thread_block());
    const float sum =
        cg::reduce(tile, global_index() < n ? in[global_index()] : 0, cg::plus<float>());
    if (tile.thread_rank() == 0) atomicAdd(out, sum);
}
CASE(sum_in_tiles_of_two_warps) {
    cudaMemset(out, 0, sizeof(float));
    tiles_kernel<<<blocks_for(n), 128>>>(in, out, n);
}

__global__ void coalesced_kernel(const float* in, float* out, int n) {
    if (global_index() >= n || in[global_index()] <= 0) return;
    const cg::coalesced_group group = cg::coalesced_threads();
    const int rank = cg::inclusive_scan(group, 1);
    if (group.thread_rank() == group.size() - 1) atomicAdd(out, rank);
}
CASE(positives_in_coalesced_groups) {
    cudaMemset(out, 0, sizeof(float));
    coalesced_kernel<<<blocks_for(n), 128>>>(in, out, n);
}

__global__ void async_copy_kernel(const float* in, float* out, int n) {
    __shared__ float tile[1024];
    const cg::thread_block block = cg::this_thread_block();
    cg::memcpy_async(block, tile, in, n * sizeof(float));
    cg::wait(block);
    for (int i = threadIdx.x; i < n; i += blockDim.x) out[i] = tile[n - 1 - i];
}
CASE(reverse_after_an_asynchronous_copy) { async_copy_kernel<<<1, 128>>>(in, out, n); }

__global__ void split_barrier_kernel(const float* in, float* out, int n) {
    using Barrier = cuda::barrier<cuda::thread_scope_block>;
    __shared__ float tile[1024];
    __shared__ alignas(Barrier) char storage[sizeof(Barrier)];
    Barrier* barrier = (Barrier*)storage;
    if (threadIdx.x == 0) init(barrier, blockDim.x);
    __syncthreads();
    for (int i = threadIdx.x; i < n; i += blockDim.x) tile[i] = in[i];
    barrier->wait(barrier->arrive());
    for (int i = threadIdx.x; i < n; i += blockDim.x) out[i] = tile[n - 1 - i];
}
CASE(reverse_across_a_split_barrier) { split_barrier_kernel<<<1, 128>>>(in, out, n); }

__global__ void release_acquire_kernel(const float* in, float* out, int n, float* copy,
                                       int* ready) {
    cuda::atomic_ref<int, cuda::thread_scope_device> flag(*ready);
    if (blockIdx.x == 1) {
        for (int i = 0; i < n; ++i) copy[i] = in[i];
        flag.store(1, cuda::memory_order_release);
    } else {
        while (!flag.load(cuda::memory_order_acquire)) {
        }
        for (int i = 0; i < n; ++i) out[i] = copy[i];
    }
}
CASE(copy_published_by_release_and_acquire) {
    release_acquire_kernel<<<2, 1>>>(in, out, n, Scratch<float>(n), Scratch<int>(1, true));
}
