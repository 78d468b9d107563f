// Warps have different jobs. One producer thread keeps a ring of stages filled through TMA, and two
// consumer warpgroups multiply them. They meet only at mbarriers, so loads and products overlap.
// A block stays on its multiprocessor and takes one tile of C after another. So the producer loads
// for the next tile while the consumers store the last.
#include <cuda.h>
#include <cuda_bf16.h>
#include <cuda_runtime.h>

#include <cstdint>

using bf16 = __nv_bfloat16;

constexpr int TILE_ROWS = 128;  // of C: 64 for each consumer warpgroup
constexpr int TILE_COLS = 256;
constexpr int DEPTH = 64;  // how much of K one step covers
constexpr int STAGES = 4;
constexpr int BAND = 16;  // rows of tiles that are worked on together
constexpr int CONSUMER_WARPS = TILE_ROWS / 16;
constexpr int THREADS = 32 * (CONSUMER_WARPS + 1);

struct Stage {
    bf16 a[TILE_ROWS][DEPTH], b[TILE_COLS][DEPTH];
};

struct Shared {
    Stage stages[STAGES];
    bf16 results[CONSUMER_WARPS][2][16][64];  // two boxes of C for each warp
    uint64_t full[STAGES], empty[STAGES];
};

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

// Starts sums (64 x 256) += a (64 x 16) times the transpose of b (256 x 16), for a warpgroup.
// Unless `add`, the product replaces the sums.
__device__ void wgmma(float (&sums)[128], const bf16* a, const bf16* b, bool add) {
    asm volatile(
        "{ .reg .pred add; setp.ne.b32 add, %130, 0;"
        "wgmma.mma_async.sync.aligned.m64n256k16.f32.bf16.bf16 "
        "{%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, "
        "%19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, %32, %33, %34, %35, "
        "%36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, %48, %49, %50, %51, %52, "
        "%53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63, %64, %65, %66, %67, %68, %69, "
        "%70, %71, %72, %73, %74, %75, %76, %77, %78, %79, %80, %81, %82, %83, %84, %85, %86, "
        "%87, %88, %89, %90, %91, %92, %93, %94, %95, %96, %97, %98, %99, %100, %101, %102, "
        "%103, %104, %105, %106, %107, %108, %109, %110, %111, %112, %113, %114, %115, %116, "
        "%117, %118, %119, %120, %121, %122, %123, %124, %125, %126, %127}, "
        "%128, %129, add, 1, 1, 0, 0; }"  // no operand is negated or transposed
        : SUMS_16(0), SUMS_16(16), SUMS_16(32), SUMS_16(48), SUMS_16(64), SUMS_16(80), SUMS_16(96),
          SUMS_16(112)
        : "l"(descriptor(a)), "l"(descriptor(b)), "r"(int(add)));
}

// Emits nothing, but keeps the compiler from moving a use of the sums past this point.
__device__ void pin(float (&sums)[128]) {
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

__device__ void arrive(uint64_t& barrier) {
    asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(address_of(&barrier)) : "memory");
}

// Starts to copy a box from shared memory to (row, col). What is outside the matrix is dropped.
__device__ void store_box(const void* from, const CUtensorMap& map, int row, int col) {
    asm volatile(
        "cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];" ::"l"(&map),
        "r"(col), "r"(row), "r"(address_of(from))
        : "memory");
    asm volatile("cp.async.bulk.commit_group;");
}

// Waits until at most PENDING of this thread's stores still read shared memory.
template <int PENDING>
__device__ void wait_for_stores() {
    asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(PENDING) : "memory");
}

// Tiles are numbered down the columns of a band. The blocks that run together then cover a compact
// part of C, and find each other's rows of A and B in L2.
struct Tiling {
    int down, across, steps;

    __host__ __device__ int count() const { return down * across; }

    __device__ void locate(int tile, int& top, int& left) const {
        const int first = tile / (BAND * across) * BAND, within = tile % (BAND * across);
        const int height = min(BAND, down - first);
        top = (first + within % height) * TILE_ROWS;
        left = within / height * TILE_COLS;
    }
};

// Both sides count their turns. Turn t uses stage t % STAGES, in phase t / STAGES of its barriers.
__device__ void produce(Shared& shared, const CUtensorMap& a_map, const CUtensorMap& b_map,
                        Tiling tiling) {
    unsigned turn = 0;
    for (int tile = blockIdx.x; tile < tiling.count(); tile += gridDim.x) {
        int top, left;
        tiling.locate(tile, top, left);
        for (int step = 0; step < tiling.steps; ++step, ++turn) {
            const int s = turn % STAGES;
            if (turn >= STAGES) wait_for(shared.empty[s], turn / STAGES - 1);
            arrive_and_expect(shared.full[s], sizeof(Stage));
            load_box(shared.stages[s].a, a_map, top, step * DEPTH, shared.full[s]);
            load_box(shared.stages[s].b, b_map, left, step * DEPTH, shared.full[s]);
        }
    }
}

// A warp holds 16 rows. Of each 8 columns, a lane holds two neighbours in row lane / 4, and the two
// 8 rows below. It writes them to a swizzled box, and TMA stores the box in the background.
__device__ void store_rows(const float (&sums)[128], bf16 (&boxes)[2][16][64],
                           const CUtensorMap& c_map, int top, int left) {
    const int lane = threadIdx.x % 32;
#pragma unroll
    for (int part = 0; part < TILE_COLS / 64; ++part) {
        auto& box = boxes[part % 2];
        if (lane == 0) wait_for_stores<1>();
        __syncwarp();
#pragma unroll
        for (int n = 0; n < 32; n += 2) {
            const int row = lane / 4 + n % 4 * 4, chunk = (n / 4) ^ (lane / 4);
            *reinterpret_cast<__nv_bfloat162*>(&box[row][8 * chunk + lane % 4 * 2]) =
                __floats2bfloat162_rn(sums[32 * part + n], sums[32 * part + n + 1]);
        }
        fence_for_tma();
        __syncwarp();
        if (lane == 0) store_box(box, c_map, top, left + 64 * part);
    }
}

__device__ void consume(Shared& shared, const CUtensorMap& c_map, Tiling tiling) {
    const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    float sums[TILE_COLS / 2];
    unsigned turn = 0;
    for (int tile = blockIdx.x; tile < tiling.count(); tile += gridDim.x) {
        for (int step = 0; step < tiling.steps; ++step, ++turn) {
            const Stage& stage = shared.stages[turn % STAGES];
            wait_for(shared.full[turn % STAGES], turn / STAGES);
            begin_products();
#pragma unroll
            for (int k = 0; k < DEPTH; k += 16)
                wgmma(sums, &stage.a[warp / 4 * 64][k], &stage.b[0][k], step + k > 0);
            commit_products();
            // This step's products keep running. Those of the step before are done with their
            // stage.
            wait_for_products<1>();
            if (step > 0 && lane == 0) arrive(shared.empty[(turn - 1) % STAGES]);
        }
        wait_for_products<0>();
        pin(sums);
        if (lane == 0) arrive(shared.empty[(turn - 1) % STAGES]);

        int top, left;
        tiling.locate(tile, top, left);
        store_rows(sums, shared.results[warp], c_map, top + 16 * warp, left);
    }
    if (lane == 0) wait_for_stores<0>();
}

__global__ void __launch_bounds__(THREADS, 1)
    gemm(const __grid_constant__ CUtensorMap a_map, const __grid_constant__ CUtensorMap b_map,
         const __grid_constant__ CUtensorMap c_map, Tiling tiling) {
    // The swizzle repeats every 1024 bytes, and is computed from the address.
    extern __shared__ __align__(1024) char memory[];
    Shared& shared = *reinterpret_cast<Shared*>(memory);
    if (threadIdx.x == 0) {
        for (int s = 0; s < STAGES; ++s) {
            init_barrier(shared.full[s], 1);
            init_barrier(shared.empty[s], CONSUMER_WARPS);
        }
        fence_for_tma();
    }
    __syncthreads();
    // The shuffle shows the compiler that a warp does not diverge here. Otherwise it would wait for
    // each wgmma before it starts the next.
    if (__shfl_sync(~0u, threadIdx.x / 32, 0) < CONSUMER_WARPS) {
        consume(shared, c_map, tiling);
    } else if (threadIdx.x % 32 == 0) {
        produce(shared, a_map, b_map, tiling);
    }
}

extern "C" void solve(const bf16* A, const bf16* B, bf16* C, int M, int N, int K) {
    int multiprocessors;
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    cudaFuncSetAttribute(gemm, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Shared));
    const Tiling tiling = {(M + TILE_ROWS - 1) / TILE_ROWS, (N + TILE_COLS - 1) / TILE_COLS,
                           (K + DEPTH - 1) / DEPTH};
    gemm<<<min(tiling.count(), multiprocessors), THREADS, sizeof(Shared)>>>(
        describe(A, M, K, TILE_ROWS), describe(B, N, K, TILE_COLS), describe(C, M, N, 16), tiling);
}
