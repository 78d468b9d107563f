format: 1
title: Attention with sinks
signature: void solve(const float* Q, const float* K, const float* V, float* output, int M, int d, int num_sinks, int window_size)

sizes:
  M: [1, 10_000]
  d: [1, 128]
  num_sinks: [1, "min(16, M)"]
  window_size: [1, M]
constraints: [M * window_size <= 2**24]
work: M * (window_size + num_sinks + 8) * (d + 8)
simulated_work: 1_500_000
memory_cap: 2**29 + 12 * M * M  # room for whole matrices of masked scores
arrays:
  Q: {role: in, shape: [M, d], range: [-1, 1]}
  K: {role: in, shape: [M, d], range: [-1, 1]}
  V: {role: in, shape: [M, d], range: [-1, 1]}
  output: {role: out, shape: [M, d]}
patterns: [uniform, offset, ramp]
cases:
  - {M: 9, d: 4, num_sinks: 2, window_size: 3, pattern: uniform}
  - {M: 131, d: 128, num_sinks: 4, window_size: 40, pattern: uniform}
  - {M: 300, d: 20, num_sinks: 16, window_size: 120, pattern: uniform}
  - {M: 260, d: 64, num_sinks: 3, window_size: 1, pattern: uniform}
  - {M: 270, d: 8, num_sinks: 5, window_size: 64, pattern: ramp}

example:
  given:
    M: 4
    d: 1
    num_sinks: 1
    window_size: 2
    Q: [[0], [0], [0], [1]]
    K: [[1], [1], [0], [0]]
    V: [[1], [-0.5], [0.25], [0]]
  expect: {output: [[1], [0.25], [0.25], [0.6291]]}

speed:
  timed: {M: 8192, d: 128, num_sinks: 4, window_size: 1024}
  modelled: {M: 1024, d: 128, num_sinks: 4, window_size: 128}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - Loop only over the sinks and the window, and give each query at least a warp.
    - name: tiled
      ratio: 0.25
      witness: tiled.cu
      hints:
        - Neighbouring queries see almost the same keys. Let one block take 64 queries, as in
          sliding_window_attention.
        - Visit one tile for the sinks, and then only the tiles that the block's windows touch. An
          online softmax joins them. Take care that no key is in two of these tiles.

advice:
  ramp: The scores kept changing. When the maximum rises, is everything summed so far rescaled?

hints:
  - The window of query i starts at max(0, i - window_size + 1) and ends at i. The sinks and the
    window share one softmax.
  - For an early query, the window still covers some sinks. Count each key once. A query never sees
    a later key, even if that key is a sink.
  - Let start be the first key of the window. The query sees the first min(num_sinks, start) keys,
    and then start to i. Give it a block, and put the scores of these keys in shared memory.
