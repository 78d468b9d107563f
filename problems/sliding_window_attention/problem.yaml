format: 1
title: Sliding-window attention
signature: void solve(const float* Q, const float* K, const float* V, float* output, int M, int d, int window_size)

sizes:
  M: [1, 2**15]
  d: [1, 128]
  window_size: [1, 32]
untimed: [M <= 10_000]
work: M * (2 * window_size + 8) * (d + 8)
simulated_work: 1_500_000
memory_cap: 2**29 + 12 * min(M, 10_000)**2  # room for whole matrices of masked scores
arrays:
  Q: {role: in, shape: [M, d], range: [-10, 10]}
  K: {role: in, shape: [M, d], range: [-10, 10]}
  V: {role: in, shape: [M, d], range: [-10, 10]}
  output: {role: out, shape: [M, d]}
patterns: [uniform, offset, opposed, wide, ramp]
cases:
  - {M: 131, d: 128, window_size: 32, pattern: uniform}
  - {M: 200, d: 64, window_size: 16, pattern: uniform}
  - {M: 150, d: 40, window_size: 31, pattern: ramp}

example:
  given:
    M: 4
    d: 1
    window_size: 1
    Q: [[0], [1], [0], [0]]
    K: [[0], [1], [2], [9]]
    V: [[1], [2], [3], [7]]
  expect: {output: [[1.5], [2.575], [4], [5]]}

speed:
  timed: {M: 2**15, d: 128, window_size: 32}
  modelled: {M: 1024, d: 128, window_size: 32}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - Loop only over the keys in the window. Do not compute all M x M scores and then hide most
          of them.
        - Compute each score once, and keep it in shared memory until the values are summed.
    - name: tiled
      ratio: 0.27
      witness: tiled.cu
      hints:
        - Neighbouring queries have almost the same window. How many keys do 64 queries need in all?
        - Let a block take 64 queries and the at most 128 keys around them. Compute whole tiles of
          scores as in flash_attention, and hide those outside each query's window.

advice:
  offset: The scores were in the hundreds. Is each row's maximum subtracted before expf?
  opposed: Every score was far below zero. Does your maximum start at 0, or does a hidden key get a
    score of 0?
  ramp: The scores kept changing. Does the row's maximum include a hidden key?

hints:
  - Query i sees the keys from max(0, i - window_size) to min(M - 1, i + window_size), both ends
    included. That can be 65 keys, which is one more than two warps.
  - Near the ends of the sequence the window is shorter. A missing key has no weight. It is not a
    key of zeros.
  - Give each query a block. Put the scores of its window in shared memory, take their softmax, and
    let each thread sum one column of the output.
