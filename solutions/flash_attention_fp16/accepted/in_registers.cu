// The scores never leave the registers. mma gives them in the layout in which the next mma takes
// its left operand, so a lane turns its own scores into weights and passes them on.
// Meanwhile cp.async fetches the next keys and values into swizzled tiles.
#include <cuda_fp16.h>
#include <cuda_runtime.h>

constexpr int D = 64;  // shorter rows are padded with zeros
constexpr int WARPS = 4;
constexpr int STRIPS = 2;       // of 16 queries, for each warp. They share every load of K and V
constexpr int KEYS = 64;        // in one step
constexpr int TILE_KEYS = 128;  // in shared memory, between two barriers
constexpr int RESIDENT_BLOCKS = 2;  // on one multiprocessor
constexpr float HEADROOM = 8.0f;    // a weight may reach 2^8 before the sums are rescaled

constexpr int THREADS = 32 * WARPS;
constexpr int QUERIES = 16 * STRIPS * WARPS;
constexpr int ROW_BYTES = D * sizeof(half);
constexpr int TILE_BYTES = TILE_KEYS * ROW_BYTES;
constexpr int STAGE_BYTES = 2 * TILE_BYTES;  // keys, then values
constexpr int SHARED_BYTES = 2 * STAGE_BYTES + QUERIES * ROW_BYTES;
constexpr unsigned TWO_ONES = 0x3c003c00;  // 1.0 as a half, twice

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

// 2^x in one instruction. exp2f adds several more, for results too small to matter here.
__device__ float power_of_two(float x) {
    asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}

__device__ unsigned two_halves(float low, float high) {
    const half2 both = __floats2half2_rn(low, high);
    return reinterpret_cast<const unsigned&>(both);
}

// Where a 16-byte chunk of a row is kept. The same chunk of 8 rows lands in 8 groups of banks.
__device__ unsigned swizzled(unsigned row, unsigned chunk) {
    return row * ROW_BYTES + (chunk ^ row % 8) * 16;
}

// Starts to copy ROWS rows from `top` on, with zeros past the edges. 8 threads take a row.
template <int ROWS>
__device__ void copy_tile(unsigned tile, const half* matrix, int N, int d, int top) {
    const int row = threadIdx.x / 8, chunk = threadIdx.x % 8;
    const half* from = matrix + (top + row) * d + 8 * chunk;
#pragma unroll
    for (int down = 0; down < ROWS; down += THREADS / 8) {
        copy_async(tile + swizzled(row, chunk) + down * ROW_BYTES, from + down * d,
                   top + row + down < N && 8 * chunk < d);
    }
}

// The state of 16 queries. Of each 16 x 8 piece, a lane holds two neighbours in row lane / 4
// (elements 0 and 1), and the two 8 rows below (elements 2 and 3).
struct Strip {
    unsigned q[D / 16][4];
    float scores[KEYS / 8][4];
    float sums[D / 8][4] = {};
    float totals[4] = {};                       // of the weights, in elements 0 and 2
    float offsets[2] = {-INFINITY, -INFINITY};  // a weight is 2^(scale * score - offset)

    // This lane's largest score in its upper (0) or lower (1) row.
    __device__ float largest(int row) const {
        float most = fmaxf(scores[0][2 * row], scores[0][2 * row + 1]);
#pragma unroll
        for (int j = 1; j < KEYS / 8; ++j)
            most = fmaxf(most, fmaxf(scores[j][2 * row], scores[j][2 * row + 1]));
        return most;
    }

    // Raises a row's offset to the largest `wanted` among the four lanes that share the row.
    __device__ void raise_offset(int row, float wanted) {
        wanted = fmaxf(wanted, __shfl_xor_sync(~0u, wanted, 1));
        wanted = fmaxf(wanted, __shfl_xor_sync(~0u, wanted, 2));
        wanted = fmaxf(wanted, offsets[row]);
        const float factor = power_of_two(offsets[row] - wanted);
        offsets[row] = wanted;
        totals[2 * row] *= factor;
#pragma unroll
        for (int j = 0; j < D / 8; ++j) {
            sums[j][2 * row] *= factor;
            sums[j][2 * row + 1] *= factor;
        }
    }

    // The weights of 16 keys, as the left operand of an mma.
    __device__ void weigh(unsigned (&weights)[4], int slice, float scale) {
#pragma unroll
        for (int n = 0; n < 4; ++n) {
            const float* pair = &scores[2 * slice + n / 2][n % 2 * 2];
            const float low = power_of_two(scale * pair[0] - offsets[n % 2]);
            const float high = power_of_two(scale * pair[1] - offsets[n % 2]);
            weights[n] = two_halves(low, high);
        }
    }
};

// One step of the online softmax. If PARTIAL, only `keys` keys are left.
template <bool PARTIAL>
__device__ void attend_to(Strip (&strips)[STRIPS], unsigned stage, int keys, float scale) {
    const unsigned lane = threadIdx.x % 32;
#pragma unroll
    for (Strip& strip : strips) {
#pragma unroll
        for (int n = 0; n < KEYS / 2; ++n) strip.scores[n / 4][n % 4] = 0.0f;
    }
#pragma unroll
    for (int slice = 0; slice < D / 16; ++slice) {
        const unsigned row = stage + swizzled(lane / 16 * 8 + lane % 8, 2 * slice + lane / 8 % 2);
#pragma unroll
        for (int j = 0; j < KEYS / 16; ++j) {
            unsigned k[4];
            load_matrices(k, row + 16 * j * ROW_BYTES);
#pragma unroll
            for (Strip& strip : strips) {
                mma(strip.scores[2 * j], strip.q[slice], k[0], k[1]);
                mma(strip.scores[2 * j + 1], strip.q[slice], k[2], k[3]);
            }
        }
    }
    if (PARTIAL) {
#pragma unroll
        for (Strip& strip : strips) {
#pragma unroll
            for (int n = 0; n < KEYS / 2; ++n)
                if (n / 4 * 8 + lane % 4 * 2 + n % 2 >= keys)
                    strip.scores[n / 4][n % 4] = -INFINITY;
        }
    }

    // Any offset gives the same softmax if nothing overflows. So it is raised only when a score is
    // well above it, and most steps need no shuffles and no rescaling.
    float wanted[2 * STRIPS];
    bool too_low = false;
#pragma unroll
    for (int n = 0; n < 2 * STRIPS; ++n) {
        wanted[n] = scale * strips[n / 2].largest(n % 2);
        too_low |= wanted[n] > strips[n / 2].offsets[n % 2] + HEADROOM;
    }
    if (__any_sync(~0u, too_low)) {
#pragma unroll
        for (int n = 0; n < 2 * STRIPS; ++n) strips[n / 2].raise_offset(n % 2, wanted[n]);
    }

#pragma unroll
    for (int slice = 0; slice < KEYS / 16; ++slice) {
        unsigned weights[STRIPS][4];
#pragma unroll
        for (int s = 0; s < STRIPS; ++s) {
            strips[s].weigh(weights[s], slice, scale);
            // A product with ones adds up each row, across its four lanes too.
            mma(strips[s].totals, weights[s], TWO_ONES, TWO_ONES);
        }
        const unsigned rows = stage + TILE_BYTES + 16 * slice * ROW_BYTES;
#pragma unroll
        for (int j = 0; j < D / 16; ++j) {
            unsigned v[4];
            load_transposed(v, rows + swizzled(lane % 16, 2 * j + lane / 16));
#pragma unroll
            for (int s = 0; s < STRIPS; ++s) {
                mma(strips[s].sums[2 * j], weights[s], v[0], v[1]);
                mma(strips[s].sums[2 * j + 1], weights[s], v[2], v[3]);
            }
        }
    }
}

__global__ void __launch_bounds__(THREADS, RESIDENT_BLOCKS)
    attend(const half* Q, const half* K, const half* V, half* output, int N, int d, float scale) {
    extern __shared__ __align__(128) char memory[];
    const unsigned stages = __cvta_generic_to_shared(memory), queries = stages + 2 * STAGE_BYTES;
    const unsigned lane = threadIdx.x % 32, y = threadIdx.x / 32 * 16 * STRIPS;
    const int head = blockIdx.y * N * d, top = blockIdx.x * QUERIES;
    auto fetch = [&](unsigned stage, int first) {
        copy_tile<TILE_KEYS>(stage, K + head, N, d, first);
        copy_tile<TILE_KEYS>(stage + TILE_BYTES, V + head, N, d, first);
        commit_copies();
    };

    copy_tile<QUERIES>(queries, Q + head, N, d, top);
    fetch(stages, 0);
    wait_for_copies<0>();
    __syncthreads();
    Strip strips[STRIPS];
#pragma unroll
    for (int s = 0; s < STRIPS; ++s) {
#pragma unroll
        for (int slice = 0; slice < D / 16; ++slice)
            load_matrices(strips[s].q[slice],
                          queries + swizzled(y + 16 * s + lane % 16, 2 * slice + lane / 16));
    }

    int first = 0;
    unsigned present = stages, vacant = stages + STAGE_BYTES;
    for (; first + TILE_KEYS <= N; first += TILE_KEYS) {
        fetch(vacant, first + TILE_KEYS);
#pragma unroll
        for (int key = 0; key < TILE_KEYS; key += KEYS)
            attend_to<false>(strips, present + key * ROW_BYTES, KEYS, scale);
        wait_for_copies<0>();
        __syncthreads();
        const unsigned used = present;
        present = vacant;
        vacant = used;
    }
    if (top + y >= N) return;  // this warp has no queries, and no barrier is left

    // The last tile is not full.
    for (; first < N; first += KEYS, present += KEYS * ROW_BYTES)
        attend_to<true>(strips, present, N - first, scale);

    // The results pass through the warp's rows of the query tile, so that it writes whole rows.
    char* results = memory + 2 * STAGE_BYTES + y * ROW_BYTES;
    __syncwarp();
#pragma unroll
    for (int n = 0; n < 2 * STRIPS; ++n) {
        const Strip& strip = strips[n / 2];
        const float share = 1.0f / strip.totals[n % 2 * 2];
#pragma unroll
        for (int j = 0; j < D / 8; ++j) {
            const float* pair = &strip.sums[j][n % 2 * 2];
            char* to = results + swizzled(8 * n + lane / 4, j) + lane % 4 * 4;
            *reinterpret_cast<unsigned*>(to) = two_halves(share * pair[0], share * pair[1]);
        }
    }
    __syncwarp();
#pragma unroll
    for (int down = 0; down < 16 * STRIPS; down += 4) {
        const int row = top + y + down + lane / 8, col = lane % 8 * 8;
        const uint4 chunk =
            *reinterpret_cast<uint4*>(results + swizzled(down + lane / 8, lane % 8));
        if (row < N && col < d) *reinterpret_cast<uint4*>(&output[head + row * d + col]) = chunk;
    }
}

extern "C" void solve(const half* Q, const half* K, const half* V, half* output, int H, int N,
                      int d) {
    const float scale = 1.442695041f / sqrtf(d);  // with log2(e), because e^x = 2^(x log2(e))
    cudaFuncSetAttribute(attend, cudaFuncAttributeMaxDynamicSharedMemorySize, SHARED_BYTES);
    dim3 grid((N + QUERIES - 1) / QUERIES, H);
    attend<<<grid, THREADS, SHARED_BYTES>>>(Q, K, V, output, N, d, scale);
}
