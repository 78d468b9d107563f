// The main loop is that of a fast matrix product: mma on fragments from ldmatrix, swizzled tiles,
// and a pipeline of cp.async copies. Only the addresses of the left operand differ. A copy that
// falls on the padding reads nothing and writes zeros, so the loop has no branches.
#include <cuda_fp16.h>
#include <cuda_runtime.h>

constexpr int TILE_ROWS = 128;  // pixels, for each block
constexpr int TILE_COLS = 128;  // filters
constexpr int WARP_ROWS = 64;   // for each warp
constexpr int WARP_COLS = 64;
constexpr int DEPTH = 64;  // how much of a window one step covers
constexpr int STAGES = 3;  // steps whose tiles are in shared memory at once
constexpr int RESIDENT_BLOCKS = 2;

constexpr int WARPS_ACROSS = TILE_COLS / WARP_COLS;
constexpr int THREADS = 32 * WARPS_ACROSS * (TILE_ROWS / WARP_ROWS);
constexpr int SLICES = DEPTH / 16;  // one mma covers 16 of a window
constexpr int ROW_BYTES = DEPTH * sizeof(half);
constexpr int A_BYTES = TILE_ROWS * ROW_BYTES;
constexpr int STAGE_BYTES = A_BYTES + TILE_COLS * ROW_BYTES;
constexpr int ROWS_AT_ONCE = THREADS / 8;  // 8 threads copy a row of a tile

struct Shape {
    int N, H, W, C, K, R, stride, padding, P, Q;
};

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

// sums (16 x 8) += a (16 x 16) times b (16 x 8), for the whole warp.
__device__ void mma(float (&sums)[4], const unsigned (&a)[4], unsigned b0, unsigned b1) {
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
        "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
}

// Where a 16-byte chunk of a row is kept. The same chunk of 8 rows lands in 8 groups of banks.
__device__ unsigned swizzled(unsigned row, unsigned chunk) {
    return row * ROW_BYTES + (chunk ^ row % 8) * 16;
}

// The windows that a thread copies. They are the same in every step, so the divisions that locate
// them, and the comparisons with the image's edges, are done only once.
struct Windows {
    static constexpr int COUNT = TILE_ROWS / ROWS_AT_ONCE;
    int corners[COUNT];      // the index in the input of the top left tap
    unsigned inside[COUNT];  // bit i: row i is in the image. Bit 8 + j: column j is

    __device__ Windows(const Shape& s, int top) {
        auto within = [&](int start, int size) {
            return (1u << min(s.R, size - start)) - (1u << max(0, -start));
        };
#pragma unroll
        for (int m = 0; m < COUNT; ++m) {
            const unsigned pixel = top + threadIdx.x / 8 + m * ROWS_AT_ONCE, line = pixel / s.Q;
            const int n = line / s.P;
            const int h = line % s.P * s.stride - s.padding, w = pixel % s.Q * s.stride - s.padding;
            corners[m] = ((n * s.H + h) * s.W + w) * s.C;
            inside[m] = n < s.N ? within(h, s.H) | within(w, s.W) << 8 : 0;
        }
    }

    // Starts to copy DEPTH values of each window, from position `first` on.
    __device__ void copy(unsigned tile, const half* input, const Shape& s, int first) const {
        const unsigned row = threadIdx.x / 8, chunk = threadIdx.x % 8, at = first + 8 * chunk;
        const unsigned tap = at / s.C, i = tap / s.R, j = tap % s.R;
        const half* from = input + (i * s.W + j) * s.C + at % s.C;
        const unsigned needed = i < s.R ? 1u << i | 256u << j : ~0u;
#pragma unroll
        for (int m = 0; m < COUNT; ++m) {
            copy_async(tile + swizzled(row, chunk) + m * ROWS_AT_ONCE * ROW_BYTES,
                       from + corners[m], (inside[m] & needed) == needed);
        }
    }
};

// The weights are an ordinary matrix, with a row of `length` values for each filter.
__device__ void copy_filters(unsigned tile, const half* weight, int K, int length, int left,
                             int first) {
    const int row = threadIdx.x / 8, chunk = threadIdx.x % 8, at = first + 8 * chunk;
    const half* from = weight + (left + row) * length + at;
#pragma unroll
    for (int down = 0; down < TILE_COLS; down += ROWS_AT_ONCE) {
        copy_async(tile + swizzled(row, chunk) + down * ROW_BYTES, from + down * length,
                   left + row + down < K && at < length);
    }
}

__global__ void __launch_bounds__(THREADS, RESIDENT_BLOCKS)
    convolve(const half* input, const half* weight, half* output, Shape s) {
    extern __shared__ __align__(128) char memory[];
    const unsigned stages = __cvta_generic_to_shared(memory);
    const int top = blockIdx.x * TILE_ROWS, left = blockIdx.y * TILE_COLS;
    const int pixels = s.N * s.P * s.Q, length = s.R * s.R * s.C;
    const Windows windows(s, top);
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
    for (int n = 0; n < STAGES - 1; ++n) {
        windows.copy(stages + n * STAGE_BYTES, input, s, n * DEPTH);
        copy_filters(stages + n * STAGE_BYTES + A_BYTES, weight, s.K, length, left, n * DEPTH);
        commit_copies();
    }
    wait_for_copies<STAGES - 2>();
    __syncthreads();
    const unsigned last = stages + (STAGES - 1) * STAGE_BYTES;
    unsigned present = stages, vacant = last;
    load_fragments(present, 0);

    for (int first = 0; first < length; first += DEPTH) {
        const int ahead =
            first + (STAGES - 1) * DEPTH;  // past the end, the copies only write zeros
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
            if (slice == 0) windows.copy(vacant, input, s, ahead);
            if (slice == 1) copy_filters(vacant + A_BYTES, weight, s.K, length, left, ahead);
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

    // Of each 16 x 8 piece, a lane holds two neighbours in row lane / 4, and the two 8 rows below.
#pragma unroll
    for (int i = 0; i < WARP_ROWS / 8; ++i) {
        const int row = top + y + 8 * i + lane / 4;
#pragma unroll
        for (int j = 0; j < WARP_COLS / 8; ++j) {
            const int col = left + x + 8 * j + lane % 4 * 2;
            const float* pair = &sums[i / 2][j][i % 2 * 2];
            const half2 both = __floats2half2_rn(pair[0], pair[1]);
            if (row < pixels && col < s.K)
                *reinterpret_cast<half2*>(&output[row * s.K + col]) = both;
        }
    }
}

extern "C" void solve(const half* input, const half* weight, half* output, int N, int H, int W,
                      int C, int K, int R, int stride, int padding) {
    const int P = (H + 2 * padding - R) / stride + 1, Q = (W + 2 * padding - R) / stride + 1;
    constexpr int BYTES = STAGES * STAGE_BYTES;  // more than 48 KiB must be asked for
    cudaFuncSetAttribute(convolve, cudaFuncAttributeMaxDynamicSharedMemorySize, BYTES);
    dim3 grid((N * P * Q + TILE_ROWS - 1) / TILE_ROWS, (K + TILE_COLS - 1) / TILE_COLS);
    convolve<<<grid, THREADS, BYTES>>>(input, weight, output,
                                       {N, H, W, C, K, R, stride, padding, P, Q});
}
