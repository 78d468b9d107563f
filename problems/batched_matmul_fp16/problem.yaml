format: 1
title: Batched half-precision matrix multiplication
signature: void solve(const half* A, const half* B, half* C, int BATCH, int M, int N, int K)

sizes:
  BATCH: [1, 128]
  M: [1, 1024]
  N: [1, 1024]
  K: [1, 1024]
constraints: [BATCH * (M * K + K * N + M * N) <= 2**25]
work: BATCH * M * N * K
simulated_work: 3_000_000
flat_tensors: true  # as on LeetGPU
arrays:
  A: {role: in, shape: [BATCH, M, K], range: [-5, 5]}
  B: {role: in, shape: [BATCH, K, N], range: [-5, 5]}
  C: {role: out, shape: [BATCH, M, N]}
patterns: [uniform, integers, offset, ramp]
long_pattern: integers
cases:
  - {BATCH: 2, M: 5, N: 7, K: 1024, pattern: offset}
  - {BATCH: 2, M: 128, N: 128, K: 64, pattern: integers}
  - {BATCH: 3, M: 80, N: 72, K: 136, pattern: integers}
  - {BATCH: 3, M: 131, N: 135, K: 37, pattern: uniform}

example:
  given:
    BATCH: 2
    M: 1
    N: 2
    K: 2
    A: [[[0.5, 2]], [[-1, 3]]]
    B: [[[4, 1], [0, -1]], [[2, 0.5], [1, 1]]]
  expect: {C: [[[2, -1.5]], [[1, 2.5]]]}

speed:
  timed: {BATCH: 32, M: 512, N: 512, K: 512}
  modelled: {BATCH: 2, M: 128, N: 128, K: 512}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - Launch once for the whole batch, and let threadIdx.x run along a row of C.
    - name: thread_tiles
      ratio: 0.45
      witness: thread_tiles.cu
      hints:
        - Each product costs two loads and two conversions. Which of them could threads share?
        - Convert to float while you copy tiles to shared memory. Then keep a 4 x 4 patch of C in
          each thread's registers.
    - name: tensor_cores
      ratio: 0.11
      witness: tensor_cores.cu
      techniques: [tensor_cores]
      hints:
        - With nvcuda::wmma from mma.h, a warp multiplies 16 x 16 tiles of half into a float
          accumulator. Copy the tiles to shared memory, with zeros past the edges. Then any size
          works.
        - Tensor cores are so fast that the loads become the limit. Move 8 half values at a time
          where the rows are aligned, and let each warp reuse its fragments for several products.

advice:
  offset: Every product was positive, so the sums grew large. Are they kept in float?

hints:
  - Let blockIdx.z choose the product, and advance each of the three pointers to that product's
    matrix. Each pointer advances by a different amount.
  - Convert with __half2float, sum in a float, and round to half once at the end.
