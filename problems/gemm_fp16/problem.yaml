format: 1
title: Half-precision GEMM
signature: void solve(const half* A, const half* B, half* C, int M, int N, int K, float alpha, float beta)

sizes:
  M: [1, 4096]
  N: [1, 4096]
  K: [1, 4096]
constraints: [M * N * K <= 2**34]
work: M * N * K
simulated_work: 3_000_000
arrays:
  A: {role: in, shape: [M, K], range: [-2, 2]}
  B: {role: in, shape: [K, N], range: [-2, 2]}
  C: {role: inout, shape: [M, N], range: [-2, 2]}
scalars:
  alpha: {choices: [1, 0.5, -0.3, 2]}
  beta: {choices: [0, 1, -0.5, 1.7]}
patterns: [uniform, integers, offset, ramp]
long_pattern: integers
cases:
  - {M: 5, N: 7, K: 4096, pattern: offset}
  - {M: 144, N: 80, K: 48, pattern: uniform}
  - {M: 136, N: 264, K: 72, pattern: integers}

example:
  given:
    M: 2
    N: 2
    K: 3
    alpha: 2
    beta: -0.5
    A: [[1, 2, 0], [0.5, -1, 2]]
    B: [[1, 0], [0, 1], [2, -1]]
    C: [[2, 1], [0, -2]]
  expect: {C: [[1, 3.5], [9, -5]]}

speed:
  timed: {M: 2048, N: 2048, K: 2048}
  modelled: {M: 256, N: 256, K: 512}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - Let threadIdx.x pick the column of C. Then a warp reads neighbouring elements of B.
    - name: thread_tiles
      ratio: 0.45
      witness: thread_tiles.cu
      hints:
        - The plain kernel loads and converts two values for each multiply-add. Convert each value
          only once, when you store it in a shared tile.
        - As in matrix multiplication, keep a 4 x 4 patch of C in each thread's registers.
    - name: tensor_cores
      ratio: 0.09
      witness: tensor_cores.cu
      techniques: [tensor_cores]
      hints:
        - With nvcuda::wmma from mma.h, a warp multiplies 16 x 16 tiles of half into a float
          accumulator. Copy the tiles to shared memory, with zeros past the edges. Then any size
          works.
        - Tensor cores are so fast that the loads become the limit. Move 8 half values at a time
          where the rows are aligned, and let each warp reuse its fragments for several products.
    - name: mma_pipeline
      ratio: 0.031
      witness: mma_pipeline.cu
      techniques: [tensor_cores]
      hints:
        - Let a block hold 128 x 128 sums, and each warp 64 x 64. Fetch the tiles of later steps
          with cp.async while you multiply. The problems gemm_async_pipeline and gemm_bf16 teach
          these steps.
        - Use mma.sync.m16n8k16. Load A with ldmatrix and B with ldmatrix.trans, from tiles whose
          16-byte chunks are swizzled. cp.async needs aligned rows, so keep a slower way to fill the
          tiles for when N or K is not a multiple of 8.
        - Pass the finished sums through shared memory, so that a warp reads and writes C along a
          row.

advice:
  offset: Every product was positive, so the sums grew large. Are they kept in float?

hints:
  - Start from matrix multiplication, but here K is the shared dimension.
  - Convert with __half2float, sum in a float, and round to half once at the end.
  - Give each element of C a thread. It reads the old value, and stores
    __float2half(alpha * sum + beta * old).
