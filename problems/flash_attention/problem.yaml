format: 1
title: Flash attention
signature: void solve(const float* Q, const float* K, const float* V, float* output, int H, int N, int d)

sizes:
  H: [1, 64]
  N: [1, 4096]
  d: [1, 64]
constraints: [H * N * N <= 2**25]
work: H * N * N * (d + 8)
simulated_work: 1_500_000
memory_cap: 2**16 + 16 * H * N * (d + 2)
arrays:
  Q: {role: in, shape: [H, N, d], range: [-10, 10]}
  K: {role: in, shape: [H, N, d], range: [-10, 10]}
  V: {role: in, shape: [H, N, d], range: [-10, 10]}
  output: {role: out, shape: [H, N, d]}
patterns: [uniform, offset, opposed, wide, ramp, spike_last]
cases:
  - {H: 2, N: 67, d: 64, pattern: uniform}
  - {H: 1, N: 300, d: 8, pattern: ramp}

example:
  given:
    H: 1
    N: 2
    d: 4
    Q: [[[2, 0, 0, 0], [0, 0, 0, 0]]]
    K: [[[0, 1, 0, 0], [1, 0, 0, 0]]]
    V: [[[0, 1, 2, -2], [1, 0, 2, 4]]]
  expect: {output: [[[0.7311, 0.2689, 2, 2.386], [0.5, 0.5, 2, 1]]]}

speed:
  timed: {H: 32, N: 1024, d: 64}
  modelled: {H: 2, N: 128, d: 64}
  tiers:
    - {name: pass, ratio: 2, witness: baseline.cu}
    - {name: shared_keys, ratio: 0.3, witness: shared_keys.cu, techniques: [shared_memory]}
    - {name: register_tiles, ratio: 0.065, witness: register_tiles.cu}

advice:
  offset: The scores were in the hundreds. Is the maximum subtracted before expf?
  opposed: Every score was far below zero. Does your maximum start at 0, or include a padding score
    of 0?
  ramp: The scores kept changing. When the maximum rises, is everything summed so far rescaled?

hints:
  - Process the keys in chunks. For each query, keep three things. They are the largest score so
    far, the total of the weights exp(score - largest), and the weighted sum of the values. Divide
    once, at the end.
  - When a chunk raises the largest score from old to new, multiply the total and the sum by
    exp(old - new). Give keys past the end a score of -INFINITY.
  - Let a block take a tile of queries, and load tiles of K and V into shared memory. Both steps are
    then small matrix products, with a patch of scores and a patch of outputs in each thread's
    registers.
