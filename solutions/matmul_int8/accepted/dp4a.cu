// The tiles hold raw bytes, four neighbours along K in each word, so one __dp4a does four
// multiply-adds. The zero points are applied at the end:
//   sum (a - za)(b - zb) = sum ab - zb * sum a - za * sum b + K * za * zb
#include <cuda_runtime.h>
#include <stdint.h>

constexpr int BLOCK = 256;
constexpr int TILE = 64;
constexpr int WORDS = 16;         // of a tile along K
constexpr int ONES = 0x01010101;  // a dot product with this adds up the four bytes

// Four neighbours in row i, with zeros past the edges. j is a multiple of 4.
__device__ int load_word(const int8_t* matrix, int rows, int cols, int i, int j) {
    if (i >= rows || j >= cols) return 0;
    const int8_t* bytes = matrix + i * cols + j;
    if (cols % 4 == 0) return *reinterpret_cast<const int*>(bytes);
    unsigned word = 0;
    for (int n = 0; n < 4; ++n)
        if (j + n < cols) word |= unsigned(uint8_t(bytes[n])) << 8 * n;
    return word;
}

// Turns 4 rows of 4 bytes into 4 columns of 4 bytes.
__device__ void transpose(int (&w)[4]) {
    int low01 = __byte_perm(w[0], w[1], 0x5140), high01 = __byte_perm(w[0], w[1], 0x7362);
    int low23 = __byte_perm(w[2], w[3], 0x5140), high23 = __byte_perm(w[2], w[3], 0x7362);
    w[0] = __byte_perm(low01, low23, 0x5410);
    w[1] = __byte_perm(low01, low23, 0x7632);
    w[2] = __byte_perm(high01, high23, 0x5410);
    w[3] = __byte_perm(high01, high23, 0x7632);
}

__global__ void multiply(const int8_t* A, const int8_t* B, int8_t* C, int M, int N, int K,
                         float scale, int zero_a, int zero_b, int zero_c) {
    __shared__ __align__(16) int a_tile[WORDS][TILE + 4], b_tile[WORDS][TILE];
    __shared__ int row_sums[TILE], col_sums[TILE];
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    int y = threadIdx.x / 16 * 4, x = threadIdx.x % 16 * 4;
    if (threadIdx.x < TILE) row_sums[threadIdx.x] = col_sums[threadIdx.x] = 0;

    int sums[4][4] = {}, row_parts[4] = {}, col_parts[4] = {};
    for (int first = 0; first < K; first += 4 * WORDS) {
        int from_a[4], from_b[4];
#pragma unroll
        for (int n = 0; n < 4; ++n) {
            from_a[n] = load_word(A, M, K, top + y + n, first + x);
            from_b[n] = load_word(B, K, N, first + y + n, left + x);
        }
        transpose(from_b);
#pragma unroll
        for (int n = 0; n < 4; ++n) {
            row_parts[n] = __dp4a(from_a[n], ONES, row_parts[n]);
            col_parts[n] = __dp4a(from_b[n], ONES, col_parts[n]);
        }
        *reinterpret_cast<int4*>(&a_tile[x / 4][y]) = {from_a[0], from_a[1], from_a[2], from_a[3]};
        *reinterpret_cast<int4*>(&b_tile[y / 4][x]) = {from_b[0], from_b[1], from_b[2], from_b[3]};
        __syncthreads();
#pragma unroll
        for (int k = 0; k < WORDS; ++k) {
            int4 a4 = *reinterpret_cast<int4*>(&a_tile[k][y]);
            int4 b4 = *reinterpret_cast<int4*>(&b_tile[k][x]);
            int a[] = {a4.x, a4.y, a4.z, a4.w}, b[] = {b4.x, b4.y, b4.z, b4.w};
            for (int r = 0; r < 4; ++r)
                for (int c = 0; c < 4; ++c) sums[r][c] = __dp4a(a[r], b[c], sums[r][c]);
        }
        __syncthreads();
    }

    // Sixteen threads loaded parts of each row and of each column.
#pragma unroll
    for (int n = 0; n < 4; ++n) {
        atomicAdd(&row_sums[y + n], row_parts[n]);
        atomicAdd(&col_sums[x + n], col_parts[n]);
    }
    __syncthreads();
#pragma unroll
    for (int r = 0; r < 4; ++r) {
        for (int c = 0; c < 4; ++c) {
            int i = top + y + r, j = left + x + c;
            int sum = sums[r][c] - zero_b * row_sums[y + r] - zero_a * col_sums[x + c] +
                      K * zero_a * zero_b;
            if (i < M && j < N)
                C[i * N + j] = min(max(__float2int_rn(sum * scale) + zero_c, -128), 127);
        }
    }
}

extern "C" void solve(const int8_t* A, const int8_t* B, int8_t* C, int M, int N, int K,
                      float scale_A, float scale_B, float scale_C, int zero_point_A,
                      int zero_point_B, int zero_point_C) {
    dim3 grid((N + TILE - 1) / TILE, (M + TILE - 1) / TILE);
    multiply<<<grid, BLOCK>>>(A, B, C, M, N, K, scale_A * scale_B / scale_C, zero_point_A,
                              zero_point_B, zero_point_C);
}
