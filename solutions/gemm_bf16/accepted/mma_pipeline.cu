// The aim is that the tensor cores never wait. There are four steps:
//  - Large warp tiles. A warp holds 64 x 64 sums, so 8 ldmatrix instructions supply 32 of mma.
//  - A swizzle. Shared tiles have no padding, and ldmatrix still meets no bank conflicts.
//  - A pipeline. cp.async fills the tiles of later steps while this step is multiplied.
//  - Two sets of fragments. The next ones are loaded while the present ones are multiplied.
#include <cuda_bf16.h>
#include <cuda_runtime.h>

using bf16 = __nv_bfloat16;

constexpr int TILE_ROWS = 128;  // of C, for each block
constexpr int TILE_COLS = 128;
constexpr int WARP_ROWS = 64;  // of C, for each warp
constexpr int WARP_COLS = 64;
constexpr int DEPTH = 64;  // how much of K one step covers
constexpr int STAGES = 3;  // steps whose tiles are in shared memory at once
constexpr int RESIDENT_BLOCKS = 2;

constexpr int WARPS_ACROSS = TILE_COLS / WARP_COLS;
constexpr int THREADS = 32 * WARPS_ACROSS * (TILE_ROWS / WARP_ROWS);
constexpr int SLICES = DEPTH / 16;  // one mma covers 16 of K
constexpr int ROW_BYTES = DEPTH * sizeof(bf16);
constexpr int A_BYTES = TILE_ROWS * ROW_BYTES;
constexpr int STAGE_BYTES = A_BYTES + TILE_COLS * ROW_BYTES;

// Starts a copy of 16 bytes to shared memory. Unless `inside`, it reads nothing and writes zeros.
__device__ void copy_async(unsigned to, const bf16* from, bool inside) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(to), "l"(from),
                 "r"(inside ? 16 : 0));
}

__device__ void commit_copies() { asm volatile("cp.async.commit_group;"); }

// Waits until at most PENDING of this thread's groups of copies are unfinished.
template <int PENDING>
__device__ void wait_for_copies() {
    asm volatile("cp.async.wait_group %0;" ::"n"(PENDING) : "memory");
}

// Loads four 8 x 8 matrices. Lanes 0 to 7 give the rows of the first, 8 to 15 of the second, ...
__device__ void load_matrices(unsigned (&to)[4], unsigned row_address) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
                 : "r"(row_address));
}

// sums (16 x 8) += a (16 x 16) times b (16 x 8), for the whole warp.
__device__ void mma(float (&sums)[4], const unsigned (&a)[4], unsigned b0, unsigned b1) {
    asm("mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 "
        "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
}

// Where a 16-byte chunk of a row is kept. The same chunk of 8 rows lands in 8 groups of banks.
__device__ unsigned swizzled(unsigned row, unsigned chunk) {
    return row * ROW_BYTES + (chunk ^ row % 8) * 16;
}

// Starts to copy ROWS rows from `top` on, and DEPTH columns from `first` on. 8 threads take a row.
template <int ROWS>
__device__ void copy_tile(unsigned tile, const bf16* matrix, int rows, int K, int top, int first) {
    const int row = threadIdx.x / 8, chunk = threadIdx.x % 8, k = first + 8 * chunk;
    const bf16* from = matrix + (top + row) * K + k;
#pragma unroll
    for (int down = 0; down < ROWS; down += THREADS / 8) {
        copy_async(tile + swizzled(row, chunk) + down * ROW_BYTES, from + down * K,
                   top + row + down < rows && k < K);
    }
}

__global__ void __launch_bounds__(THREADS, RESIDENT_BLOCKS)
    gemm(const bf16* A, const bf16* B, bf16* C, int M, int N, int K) {
    extern __shared__ __align__(128) char memory[];
    const unsigned stages = __cvta_generic_to_shared(memory);
    const int top = blockIdx.y * TILE_ROWS, left = blockIdx.x * TILE_COLS;
    const unsigned warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    const unsigned y = warp / WARPS_ACROSS * WARP_ROWS, x = warp % WARPS_ACROSS * WARP_COLS;

    float sums[WARP_ROWS / 16][WARP_COLS / 8][4] = {};
    unsigned a[2][WARP_ROWS / 16][4], b[2][WARP_COLS / 16][4];

    // Each lane names the row that puts the four matrices in the order that mma expects.
    auto load_fragments = [&](unsigned stage, int slice) {
        unsigned a_row = stage + swizzled(y + lane % 16, 2 * slice + lane / 16);
        unsigned b_row =
            stage + A_BYTES + swizzled(x + lane / 16 * 8 + lane % 8, 2 * slice + lane / 8 % 2);
#pragma unroll
        for (int i = 0; i < WARP_ROWS / 16; ++i)
            load_matrices(a[slice % 2][i], a_row + 16 * i * ROW_BYTES);
#pragma unroll
        for (int j = 0; j < WARP_COLS / 16; ++j)
            load_matrices(b[slice % 2][j], b_row + 16 * j * ROW_BYTES);
    };

#pragma unroll
    for (int s = 0; s < STAGES - 1; ++s) {
        copy_tile<TILE_ROWS>(stages + s * STAGE_BYTES, A, M, K, top, s * DEPTH);
        copy_tile<TILE_COLS>(stages + s * STAGE_BYTES + A_BYTES, B, N, K, left, s * DEPTH);
        commit_copies();
    }
    wait_for_copies<STAGES - 2>();
    __syncthreads();
    const unsigned last = stages + (STAGES - 1) * STAGE_BYTES;
    unsigned present = stages, vacant = last;
    load_fragments(present, 0);

    for (int first = 0; first < K; first += DEPTH) {
        const int ahead = first + (STAGES - 1) * DEPTH;  // past K, the copies only write zeros
#pragma unroll
        for (int slice = 0; slice < SLICES; ++slice) {
            if (slice == SLICES - 1) {
                // The last fragments of this stage are in registers. After the barrier the next
                // stage is complete, and this one may be overwritten.
                commit_copies();
                wait_for_copies<STAGES - 2>();
                __syncthreads();
                vacant = present;
                present = present == last ? stages : present + STAGE_BYTES;
            }
            load_fragments(present, (slice + 1) % SLICES);
            if (slice == 0) copy_tile<TILE_ROWS>(vacant, A, M, K, top, ahead);
            if (slice == 1) copy_tile<TILE_COLS>(vacant + A_BYTES, B, N, K, left, ahead);
#pragma unroll
            for (int j = 0; j < WARP_COLS / 8; ++j) {
                const unsigned* pair = &b[slice % 2][j / 2][j % 2 * 2];
#pragma unroll
                for (int n = 0; n < WARP_ROWS / 16; ++n) {
                    // Down one column and up the next, so that each mma keeps one of its operands.
                    const int i = j % 2 ? WARP_ROWS / 16 - 1 - n : n;
                    mma(sums[i][j], a[slice % 2][i], pair[0], pair[1]);
                }
            }
        }
    }
    wait_for_copies<0>();
    __syncthreads();

    // Of each 16 x 8 piece, a lane holds two neighbours in row lane / 4, and the two 8 rows below.
    // They pass through shared memory, so that the warp can write whole cache lines of C.
    static_assert(WARP_COLS == DEPTH, "a warp's results have rows as long as those of a tile");
    char* results = memory + warp * WARP_ROWS * ROW_BYTES;
#pragma unroll
    for (int i = 0; i < WARP_ROWS / 8; ++i) {
#pragma unroll
        for (int j = 0; j < WARP_COLS / 8; ++j) {
            const float* pair = &sums[i / 2][j][i % 2 * 2];
            char* to = results + swizzled(8 * i + lane / 4, j) + lane % 4 * 4;
            *reinterpret_cast<__nv_bfloat162*>(to) = __floats2bfloat162_rn(pair[0], pair[1]);
        }
    }
    __syncwarp();
#pragma unroll
    for (int down = 0; down < WARP_ROWS; down += 4) {
        const int row = top + y + down + lane / 8, col = left + x + lane % 8 * 8;
        const uint4 chunk =
            *reinterpret_cast<uint4*>(results + swizzled(down + lane / 8, lane % 8));
        if (row < M && col < N) *reinterpret_cast<uint4*>(&C[row * N + col]) = chunk;
    }
}

extern "C" void solve(const bf16* A, const bf16* B, bf16* C, int M, int N, int K) {
    constexpr int BYTES = STAGES * STAGE_BYTES;  // more than 48 KiB must be asked for
    cudaFuncSetAttribute(gemm, cudaFuncAttributeMaxDynamicSharedMemorySize, BYTES);
    dim3 grid((N + TILE_COLS - 1) / TILE_COLS, (M + TILE_ROWS - 1) / TILE_ROWS);
    gemm<<<grid, THREADS, BYTES>>>(A, B, C, M, N, K);
}
