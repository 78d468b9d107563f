format: 1
title: Batched matrix multiplication
signature: void solve(const float* A, const float* B, float* C, int BATCH, int M, int N, int K)

sizes:
  BATCH: [1, 128]
  M: [1, 1024]
  N: [1, 1024]
  K: [1, 1024]
constraints: [BATCH * (M * K + K * N + M * N) <= 2**25]
work: BATCH * M * N * K
simulated_work: 3_000_000
arrays:
  # Integers of 12 bits keep a float32 sum exact, but do not fit in half or TF32.
  A: {role: in, shape: [BATCH, M, K], range: [-4096, 4096], integers: 4095}
  B: {role: in, shape: [BATCH, K, N], range: [-4096, 4096], integers: 2}
  C: {role: out, shape: [BATCH, M, N]}
patterns: [uniform, integers, wide, ramp, tiny]
long_pattern: integers
cases:
  - {BATCH: 2, M: 128, N: 128, K: 64, pattern: integers}
  - {BATCH: 3, M: 131, N: 135, K: 37, pattern: uniform}

example:
  given:
    BATCH: 2
    M: 1
    N: 2
    K: 3
    A: [[[1, 2, 3]], [[4, 0, -1]]]
    B: [[[1, 0], [0, 1], [1, 1]], [[2, 1], [5, 5], [0, 3]]]
  expect: {C: [[[4, 5]], [[8, 1]]]}

speed:
  timed: {BATCH: 128, M: 256, N: 256, K: 256}
  modelled: {BATCH: 2, M: 256, N: 256, K: 256}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - Use one launch for the whole batch, with a thread for each element. Let threadIdx.x run
          along a row of C, so that a warp reads B and writes C at consecutive addresses.
    - name: thread_tiles
      ratio: 0.45
      witness: thread_tiles.cu
      hints:
        - Each multiply-add needs two loads. Reuse the values as in matrix_multiplication, and keep
          the whole batch in one grid.
        - Copy tiles of A and B to shared memory, and keep a 4 x 4 patch of C in each thread's
          registers. Pad your tiles with zeros. If you read past the end of a matrix, you get real
          numbers from the next one.
        - Store A's tile transposed. Two float4 loads from shared memory then supply 16
          multiply-adds. In global memory, a matrix may not start on a 16-byte boundary, so load
          single floats there.

hints:
  - Let blockIdx.z choose the product, and advance each of the three pointers to that product's
    matrix. Each pointer advances by a different amount.
  - For product b, A advances by b * M * K, B by b * K * N, and C by b * M * N. After that it is one
    matrix multiplication, with K as the shared dimension. Element (i, j) is the sum of A[i * K +
    k] * B[k * N + j] over all k.
