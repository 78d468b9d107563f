format: 1
title: Attention
signature: void solve(const float* Q, const float* K, const float* V, float* output, int M, int N, int d)

sizes:
  M: [1, 8192]
  N: [1, 8192]
  d: [1, 128]
constraints: [M * N <= 2**25]
work: M * N * (d + 8)
simulated_work: 3_000_000
arrays:
  Q: {role: in, shape: [M, d], range: [-10, 10]}
  K: {role: in, shape: [N, d], range: [-10, 10]}
  V: {role: in, shape: [N, d], range: [-10, 10]}
  output: {role: out, shape: [M, d]}
patterns: [uniform, offset, opposed, wide, ramp, spike_last]
cases:
  - {M: 67, N: 131, d: 128, pattern: uniform}
  - {M: 5, N: 1100, d: 64, pattern: ramp}

example:
  given:
    M: 2
    N: 2
    d: 4
    Q: [[2, 0, 0, 0], [0, 0, 0, 0]]
    K: [[1, 0, 0, 0], [0, 1, 0, 0]]
    V: [[1, 0, 2, 4], [0, 1, 2, -2]]
  expect: {output: [[0.7311, 0.2689, 2, 2.386], [0.5, 0.5, 2, 1]]}

speed:
  timed: {M: 8192, N: 2048, d: 128}
  modelled: {M: 128, N: 2048, d: 128}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - One thread per query is too few threads. Give each score and each output its own thread,
          and store the scores so that each is computed once. Let threadIdx.x run along a row of the
          result.
    - name: tiled
      ratio: 0.35
      witness: tiled.cu
      hints:
        - The two matrix products take nearly all the time, and in the first one neighbouring
          threads read different rows of K.
        - Load tiles along the rows, transpose them in shared memory, and let each thread compute a
          small patch of results. Try 64 x 64 results per block and 4 x 4 per thread, with zeros
          past the edges.
        - One tiled function can do both products. They differ only in how the second tile is
          filled, transposed for K and as it is for V. The softmax kernel can stay as it is.

advice:
  offset: The scores were in the hundreds. Is each row's maximum subtracted before expf?
  opposed: Every score was far below zero. Does your maximum start at 0, or include a padding score
    of 0?
  ramp: The scores kept rising. When the maximum rises, is everything summed so far rescaled?

hints:
  - Use three kernels and an M x N scratch matrix. Compute the scores, turn each row into weights,
    and multiply the weights by V.
  - A score is the dot product of a row of Q and a row of K, so you do not need to transpose
    anything in memory. Thread (i, j) adds up Q[i * d + c] * K[j * d + c] over all c, and divides by
    sqrtf(d).
  - Give each row of scores a block. Subtract the row's maximum before expf, as in softmax, and
    start that maximum at -FLT_MAX. The last kernel is a plain product of the M x N weights and the
    N x d values.
