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
    - {name: pass, ratio: 2, witness: baseline.cu}
    - {name: tiled, ratio: 0.35, witness: tiled.cu}

advice:
  offset: The scores were in the hundreds. Is each row's maximum subtracted before expf?
  opposed: Every score was far below zero. Does your maximum start at 0, or include a padding score
    of 0?
  ramp: The scores kept rising. When the maximum rises, is everything summed so far rescaled?

hints:
  - Use three kernels and an M x N scratch matrix. Compute the scores, turn each row into weights,
    and multiply the weights by V.
  - A score is the dot product of a row of Q and a row of K, so you do not need to transpose
    anything in memory. Subtract the row's maximum before expf, as in softmax.
  - The two matrix products take nearly all the time, and in the first one neighbouring threads read
    different rows of K. Load tiles along the rows, transpose them in shared memory, and let each
    thread compute a small patch of results.
