// The plainest use of Hopper's two engines. One thread asks TMA for a tile of A and a tile of B.
// The block's one warpgroup waits for them, and multiplies them straight from shared memory.
#include <cuda.h>
#include <cuda_bf16.h>
#include <cuda_runtime.h>

#include <cstdint>

using bf16 = __nv_bfloat16;

constexpr int THREADS = 128;  // one warpgroup
constexpr int TILE = 64;      // rows and columns of C, for each block
constexpr int DEPTH = 64;     // how much of K one step covers

// Describes a row-major matrix to TMA, which then moves it in boxes of `box_rows` x 64 values.
// A row of a box is 128 bytes, and TMA swizzles its chunks in the way that wgmma expects.
CUtensorMap describe(const bf16* matrix, int rows, int cols, int box_rows) {
    // The function belongs to the driver. Asking the runtime for it saves linking with -lcuda.
    static const auto encode = [] {
        void* function = nullptr;
        cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &function, 12000,
                                         cudaEnableDefault);
        return reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(function);
    }();
    const cuuint64_t sizes[] = {cuuint64_t(cols), cuuint64_t(rows)};
    const cuuint64_t row_bytes[] = {cols * sizeof(bf16)};
    const cuuint32_t box[] = {64, cuuint32_t(box_rows)}, steps[] = {1, 1};
    CUtensorMap map;
    encode(&map, CU_TENSOR_MAP_DATA_TYPE_BFLOAT16, 2, const_cast<bf16*>(matrix), sizes, row_bytes,
           box, steps, CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
           CU_TENSOR_MAP_L2_PROMOTION_L2_128B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
    return map;
}

__device__ unsigned address_of(const void* shared) { return __cvta_generic_to_shared(shared); }

// An mbarrier ends a phase when `arrivals` threads, and all the bytes that they announced, are in.
__device__ void init_barrier(uint64_t& barrier, int arrivals) {
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(address_of(&barrier)), "r"(arrivals));
}

__device__ void arrive_and_expect(uint64_t& barrier, int bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(address_of(&barrier)),
                 "r"(bytes)
                 : "memory");
}

__device__ bool has_ended(uint64_t& barrier, int phase) {
    int ended;
    asm volatile(
        "{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], %2; selp.b32 %0, 1, 0, p; }"
        : "=r"(ended)
        : "r"(address_of(&barrier)), "r"(phase & 1)
        : "memory");
    return ended;
}

// A wrong count of bytes or arrivals would hang the GPU, so a wait of seconds stops the kernel.
__device__ void wait_for(uint64_t& barrier, int phase) {
    if (has_ended(barrier, phase)) return;
    const long long start = clock64();
    while (!has_ended(barrier, phase))
        if (clock64() - start > 1LL << 32) __trap();
}

// TMA sees this thread's earlier writes to shared memory only after this fence.
__device__ void fence_for_tma() { asm volatile("fence.proxy.async.shared::cta;" ::: "memory"); }

// Starts to copy the box at (row, col) to shared memory. What is outside the matrix reads as zero.
__device__ void load_box(void* to, const CUtensorMap& map, int row, int col, uint64_t& barrier) {
    asm volatile(
        "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes "
        "[%0], [%1, {%2, %3}], [%4];" ::"r"(address_of(to)),
        "l"(&map), "r"(col), "r"(row), "r"(address_of(&barrier))
        : "memory");
}

// How wgmma finds an operand: its address and the distance between groups of 8 rows, both in units
// of 16 bytes, and in the top bits the 128-byte swizzle.
__device__ uint64_t descriptor(const bf16* first) {
    return (address_of(first) & 0x3ffff) / 16 | uint64_t{8 * 128 / 16} << 32 | uint64_t{1} << 62;
}

#define SUMS_4(i) "+f"(sums[i]), "+f"(sums[i + 1]), "+f"(sums[i + 2]), "+f"(sums[i + 3])
#define SUMS_16(i) SUMS_4(i), SUMS_4(i + 4), SUMS_4(i + 8), SUMS_4(i + 12)

// Starts sums (64 x 64) += a (64 x 16) times the transpose of b (64 x 16), for a warpgroup.
// Unless `add`, the product replaces the sums.
__device__ void wgmma(float (&sums)[32], const bf16* a, const bf16* b, bool add) {
    asm volatile(
        "{ .reg .pred add; setp.ne.b32 add, %34, 0;"
        "wgmma.mma_async.sync.aligned.m64n64k16.f32.bf16.bf16 "
        "{%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, "
        "%19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31}, "
        "%32, %33, add, 1, 1, 0, 0; }"  // no operand is negated or transposed
        : SUMS_16(0), SUMS_16(16)
        : "l"(descriptor(a)), "l"(descriptor(b)), "r"(int(add)));
}

// Emits nothing, but keeps the compiler from moving a use of the sums past this point.
__device__ void pin(float (&sums)[32]) {
#pragma unroll
    for (float& sum : sums) asm volatile("" : "+f"(sum)::"memory");
}

__device__ void begin_products() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }

__device__ void commit_products() { asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory"); }

// Waits until at most PENDING groups of products are unfinished.
template <int PENDING>
__device__ void wait_for_products() {
    asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(PENDING) : "memory");
}

__global__ void __launch_bounds__(THREADS)
    gemm(const __grid_constant__ CUtensorMap a_map, const __grid_constant__ CUtensorMap b_map,
         bf16* C, int M, int N, int K) {
    // The swizzle repeats every 1024 bytes, and is computed from the address.
    __shared__ __align__(1024) bf16 a[TILE][DEPTH], b[TILE][DEPTH];
    __shared__ uint64_t full;
    const int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    if (threadIdx.x == 0) {
        init_barrier(full, 1);
        fence_for_tma();
    }

    float sums[TILE / 2];
    for (int step = 0; step * DEPTH < K; ++step) {
        __syncthreads();  // every warp is done with the old tiles
        if (threadIdx.x == 0) {
            arrive_and_expect(full, sizeof a + sizeof b);
            load_box(a, a_map, top, step * DEPTH, full);
            load_box(b, b_map, left, step * DEPTH, full);
        }
        wait_for(full, step);
        begin_products();
#pragma unroll
        for (int k = 0; k < DEPTH; k += 16) wgmma(sums, &a[0][k], &b[0][k], step + k > 0);
        commit_products();
        wait_for_products<0>();
    }
    pin(sums);

    // A warp holds 16 rows. Of each 8 columns, a lane holds two neighbours in row lane / 4, and the
    // two 8 rows below.
    const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
#pragma unroll
    for (int n = 0; n < TILE / 2; n += 2) {
        const int row = top + 16 * warp + lane / 4 + n % 4 * 4;
        const int col = left + n / 4 * 8 + lane % 4 * 2;
        const __nv_bfloat162 both = __floats2bfloat162_rn(sums[n], sums[n + 1]);
        if (row < M && col < N) *reinterpret_cast<__nv_bfloat162*>(&C[row * N + col]) = both;
    }
}

extern "C" void solve(const bf16* A, const bf16* B, bf16* C, int M, int N, int K) {
    dim3 grid((N + TILE - 1) / TILE, (M + TILE - 1) / TILE);
    gemm<<<grid, THREADS>>>(describe(A, M, K, TILE), describe(B, N, K, TILE), C, M, N, K);
}
