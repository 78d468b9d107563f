format: 1
title: Attention backward
signature: void solve(const float* Q, const float* K, const float* V, const float* dO, float* dQ, float* dK, float* dV, int M, int N, int d)

sizes:
  M: [1, 16_384]
  N: [1, 16_384]
  d: [1, 128]
constraints: [M * N <= 2**22, "max(M, N) * d <= 2**20"]
work: M * N * (d + 8) + 128 * (M + N)
simulated_work: 1_500_000
arrays:
  Q: {role: in, shape: [M, d], range: [-10, 10]}
  K: {role: in, shape: [N, d], range: [-10, 10]}
  V: {role: in, shape: [N, d], range: [-10, 10]}
  dO: {role: in, shape: [M, d], range: [-10, 10]}
  dQ: {role: out, shape: [M, d]}
  dK: {role: out, shape: [N, d]}
  dV: {role: out, shape: [N, d]}
patterns: [uniform, offset, opposed, wide, ramp]
cases:
  - {M: 67, N: 131, d: 128, pattern: uniform}
  - {M: 131, N: 35, d: 64, pattern: uniform}

example:
  given: {M: 1, N: 2, d: 1, Q: [[2]], K: [[0], [0.5]], V: [[1], [3]], dO: [[2]]}
  expect: {dQ: [[0.3932]], dK: [[-1.573], [1.573]], dV: [[0.5379], [1.462]]}

speed:
  timed: {M: 2048, N: 2048, d: 128}
  modelled: {M: 256, N: 512, d: 128}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - Compute P and dS once, and keep them in scratch memory. Do not add each term of dK and dV
          with an atomic.
    - name: tiled
      ratio: 0.22
      witness: tiled.cu
      hints:
        - Five matrix products take nearly all the time. They differ only in which side is
          transposed.
        - Write one tiled product, with two ways to load a tile. The last three products have few
          tiles each, so put them in one grid.

advice:
  offset: The scores were in the hundreds. Is each row's maximum subtracted before expf?
  opposed: Every score was far below zero. Does your maximum start at 0, or include a padding score
    of 0?

hints:
  - P is not given, so compute it again as in attention. You may keep P and dS in two M x N scratch
    matrices.
  - Everything up to dS and dQ needs only one row of P. A row of dK or dV needs a whole column, so
    use a second kernel for them.
  - Give each query a block, which finds its rows of P, dS and dQ. Then give each key a block, in
    which thread c sums column c of dK and dV over all the queries.
