// The aim is that the tensor cores never wait. There are four steps:
//  - Large warp tiles. A warp holds 64 x 64 sums, so 8 ldmatrix instructions supply 32 of mma.
//  - A swizzle. Shared tiles have no padding, and ldmatrix still meets no bank conflicts.
//  - A pipeline. cp.async fills the tiles of later steps while this step is multiplied.
//  - Two sets of fragments. The next ones are loaded while the present ones are multiplied.
#include <cuda_fp16.h>
#include <cuda_runtime.h>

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
constexpr int A_BYTES = TILE_ROWS * DEPTH * sizeof(half);
constexpr int STAGE_BYTES = A_BYTES + DEPTH * TILE_COLS * sizeof(half);
constexpr int C_PITCH = TILE_COLS + 8;  // of the finished sums in shared memory
static_assert(TILE_ROWS * C_PITCH * sizeof(float) <= STAGES * STAGE_BYTES);

// Starts a copy of 16 bytes to shared memory. Unless `inside`, it reads nothing and writes zeros.
__device__ void copy_async(unsigned to, const half* from, bool inside) {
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

// The same, but each matrix is transposed on the way.
__device__ void load_transposed(unsigned (&to)[4], unsigned row_address) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
                 : "r"(row_address));
}

// sums (16 x 8) += a (16 x 16) times b (16 x 8), for the whole warp.
__device__ void mma(float (&sums)[4], const unsigned (&a)[4], unsigned b0, unsigned b1) {
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
        "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
}

// Where a 16-byte chunk of a row is kept, in a tile of COLS columns. The same chunk of 8 rows lands
// in 8 groups of banks.
template <int COLS>
__device__ unsigned swizzled(unsigned row, unsigned chunk) {
    return row * COLS * sizeof(half) + (chunk ^ row % 8) * 16;
}

// Fills a tile from (top, left) on, with zeros past the edges. ALIGNED means that N and K are
// multiples of 8. Otherwise a row can start at any address, and cp.async cannot copy it.
template <bool ALIGNED, int ROWS, int COLS>
__device__ void copy_tile(unsigned tile, const half* matrix, int rows, int cols, int top,
                          int left) {
    constexpr int CHUNKS = COLS / 8;
    const int row = threadIdx.x / CHUNKS, chunk = threadIdx.x % CHUNKS, col = left + 8 * chunk;
    const half* from = matrix + (top + row) * cols + col;
    if constexpr (ALIGNED) {
#pragma unroll
        for (int down = 0; down < ROWS; down += THREADS / CHUNKS) {
            copy_async(tile + swizzled<COLS>(row, chunk) + down * COLS * sizeof(half),
                       from + down * cols, top + row + down < rows && col < cols);
        }
    } else if (top < rows && left < cols) {  // a tile past K is never multiplied
#pragma unroll 1
        for (int down = 0; down < ROWS; down += THREADS / CHUNKS) {
            half* to = static_cast<half*>(
                __cvta_shared_to_generic(tile + swizzled<COLS>(row + down, chunk)));
            for (int n = 0; n < 8; ++n) {
                bool inside = top + row + down < rows && col + n < cols;
                to[n] = inside ? from[down * cols + n] : __float2half(0.0f);
            }
        }
    }
}

// C = alpha * sums + beta * C for the block's tile. A thread takes 4 neighbours at a time.
template <bool ALIGNED>
__device__ void update_tile(const float* sums, half* C, int M, int N, int top, int left,
                            float alpha, float beta) {
    if constexpr (ALIGNED) {
        struct alignas(8) Four {
            half2 low, high;
        };
        constexpr int ACROSS = TILE_COLS / 4, DOWN = THREADS / ACROSS, PASSES = TILE_ROWS / DOWN;
        const int row = threadIdx.x / ACROSS, col = threadIdx.x % ACROSS * 4;
        if (left + col >= N) return;
        auto place = [&](int pass) {
            return reinterpret_cast<Four*>(&C[(top + row + pass * DOWN) * N + left + col]);
        };
        Four old[PASSES];  // all the loads come before the first store, so that they wait together
#pragma unroll
        for (int pass = 0; pass < PASSES; ++pass)
            if (top + row + pass * DOWN < M) old[pass] = *place(pass);
#pragma unroll
        for (int pass = 0; pass < PASSES; ++pass) {
            if (top + row + pass * DOWN >= M) break;
            float4 sum =
                *reinterpret_cast<const float4*>(&sums[(row + pass * DOWN) * C_PITCH + col]);
            float2 low = __half22float2(old[pass].low), high = __half22float2(old[pass].high);
            *place(pass) = {
                __floats2half2_rn(alpha * sum.x + beta * low.x, alpha * sum.y + beta * low.y),
                __floats2half2_rn(alpha * sum.z + beta * high.x, alpha * sum.w + beta * high.y)};
        }
    } else {
        for (int at = threadIdx.x; at < TILE_ROWS * TILE_COLS; at += THREADS) {
            const int row = at / TILE_COLS, col = at % TILE_COLS;
            if (top + row >= M || left + col >= N) continue;
            half& c = C[(top + row) * N + left + col];
            c = __float2half(alpha * sums[row * C_PITCH + col] + beta * __half2float(c));
        }
    }
}

template <bool ALIGNED>
__global__ void __launch_bounds__(THREADS, RESIDENT_BLOCKS)
    gemm(const half* A, const half* B, half* C, int M, int N, int K, float alpha, float beta) {
    extern __shared__ __align__(128) char memory[];
    const unsigned stages = __cvta_generic_to_shared(memory);
    const int top = blockIdx.y * TILE_ROWS, left = blockIdx.x * TILE_COLS;
    const unsigned warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    const unsigned y = warp / WARPS_ACROSS * WARP_ROWS, x = warp % WARPS_ACROSS * WARP_COLS;

    float sums[WARP_ROWS / 16][WARP_COLS / 8][4] = {};
    unsigned a[2][WARP_ROWS / 16][4], b[2][WARP_COLS / 16][4];

    auto copy_a = [&](unsigned stage, int first) {
        copy_tile<ALIGNED, TILE_ROWS, DEPTH>(stage, A, M, K, top, first);
    };
    auto copy_b = [&](unsigned stage, int first) {
        copy_tile<ALIGNED, DEPTH, TILE_COLS>(stage + A_BYTES, B, K, N, first, left);
    };
    // mma wants neighbours along K in one register. In B they lie in different rows.
    auto load_fragments = [&](unsigned stage, int slice) {
        const unsigned a_row = stage + swizzled<DEPTH>(y + lane % 16, 2 * slice + lane / 16);
        const unsigned b_rows = stage + A_BYTES + 16 * slice * TILE_COLS * sizeof(half);
#pragma unroll
        for (int i = 0; i < WARP_ROWS / 16; ++i)
            load_matrices(a[slice % 2][i], a_row + 16 * i * DEPTH * sizeof(half));
#pragma unroll
        for (int j = 0; j < WARP_COLS / 16; ++j)
            load_transposed(b[slice % 2][j],
                            b_rows + swizzled<TILE_COLS>(lane % 16, x / 8 + 2 * j + lane / 16));
    };

#pragma unroll
    for (int s = 0; s < STAGES - 1; ++s) {
        copy_a(stages + s * STAGE_BYTES, s * DEPTH);
        copy_b(stages + s * STAGE_BYTES, s * DEPTH);
        commit_copies();
    }
    wait_for_copies<STAGES - 2>();
    __syncthreads();
    const unsigned last = stages + (STAGES - 1) * STAGE_BYTES;
    unsigned present = stages, vacant = last;
    load_fragments(present, 0);

    for (int first = 0; first < K; first += DEPTH) {
        const int ahead = first + (STAGES - 1) * DEPTH;  // past K, nothing is read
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
            if (slice == 0) copy_a(vacant, ahead);
            if (slice == 1) copy_b(vacant, ahead);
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
    // They pass through shared memory, so that a warp can read and write C along a row.
    float* finished = reinterpret_cast<float*>(memory);
#pragma unroll
    for (int i = 0; i < WARP_ROWS / 8; ++i) {
#pragma unroll
        for (int j = 0; j < WARP_COLS / 8; ++j) {
            const float* pair = &sums[i / 2][j][i % 2 * 2];
            float* to = &finished[(y + 8 * i + lane / 4) * C_PITCH + x + 8 * j + lane % 4 * 2];
            *reinterpret_cast<float2*>(to) = {pair[0], pair[1]};
        }
    }
    __syncthreads();
    update_tile<ALIGNED>(finished, C, M, N, top, left, alpha, beta);
}

extern "C" void solve(const half* A, const half* B, half* C, int M, int N, int K, float alpha,
                      float beta) {
    constexpr int BYTES = STAGES * STAGE_BYTES;  // more than 48 KiB must be asked for
    auto kernel = N % 8 == 0 && K % 8 == 0 ? gemm<true> : gemm<false>;
    cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, BYTES);
    dim3 grid((N + TILE_COLS - 1) / TILE_COLS, (M + TILE_ROWS - 1) / TILE_ROWS);
    kernel<<<grid, THREADS, BYTES>>>(A, B, C, M, N, K, alpha, beta);
}
