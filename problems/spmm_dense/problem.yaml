format: 1
title: Sparse matrix product, stored dense
signature: void solve(const float* A, const float* B, float* C, int M, int N, int K, int nnz)

sizes:
  M: [1, 8192]
  N: [1, 8192]
  K: [1, 8192]
constraints: [M * N * K <= 2**33, M * N + N * K + M * K <= 2**25]
work: M * N * K
simulated_work: 3_000_000
arrays:
  A: {role: in, shape: [M, N], range: [-10, 10]}
  B: {role: in, shape: [N, K], range: [-10, 10]}
  C: {role: out, shape: [M, K]}
scalars:
  nnz: {range: [0, M * N]}
patterns: [uniform, integers, wide, empty_rows, tiny]
long_pattern: integers
cases:
  - {M: 128, N: 64, K: 128, pattern: integers}
  - {M: 131, N: 37, K: 135, pattern: empty_rows}

example:
  given:
    M: 3
    N: 3
    K: 2
    nnz: 3
    A: [[0, 2, 0], [0, 0, 0], [-1, 0, 0.5]]
    B: [[1, 2], [3, -4], [6, 8]]
  expect: {C: [[6, -8], [0, 0], [2, 2]]}

speed:
  timed: {M: 2048, N: 2048, K: 1024}
  modelled: {M: 256, N: 512, K: 256}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - Let threadIdx.x run along a row of C, so that a warp reads neighbouring elements of B.
        - A test for zero makes each load of B wait for a load of A. Try the loop without it.
    - name: thread_tiles
      ratio: 0.48
      witness: thread_tiles.cu
      hints:
        - Skipping zeros saves at most two thirds of the loads. How many does tiling save?
        - Treat A as dense. Copy tiles of A and B to shared memory, and keep a 4 x 4 patch of C in
          each thread's registers.

advice:
  empty_rows: Some rows of A held only zeros. Is 0 written to those rows of C?
  tiny: The values were around 1e-6. Only a value that equals 0 may be skipped.

hints:
  - A is stored with all of its zeros, so you can index it like any other matrix. You do not need
    nnz.
  - Give each element of C a thread. Be careful with the names. N is the dimension that A and B
    share.
