format: 1
title: Flash decoding
signature: void solve(const float* Q, const float* K, const float* V, float* output, int H, int N, int d)

sizes:
  H: [1, 32]
  N: [1, 2**17]
  d: {range: [4, 128], step: 4}
constraints: [H * N * d <= 2**25]
work: H * (N + 16) * d
simulated_work: 2**19
arrays:
  Q: {role: in, shape: [H, d], range: [-10, 10]}
  K: {role: in, shape: [H, N, d], range: [-10, 10]}
  V: {role: in, shape: [H, N, d], range: [-10, 10]}
  output: {role: out, shape: [H, d]}
patterns: [uniform, needles, offset, opposed, wide, ramp]
long_pattern: needles
cases:
  - {H: 2, N: 1100, d: 128, pattern: uniform}
  - {H: 3, N: 2500, d: 8, pattern: opposed}
  - {H: 1, N: 4099, d: 16, pattern: wide}
  - {H: 2, N: 3001, d: 12, pattern: ramp}

example:
  given:
    H: 1
    N: 3
    d: 4
    Q: [[2, 0, 0, 0]]
    K: [[[0, 1, 0, 0], [1, 0, 0, 0], [2, 0, 0, 5]]]
    V: [[[1, 0, 0, 2], [0, 1, 0, 2], [0, 0, 1, 2]]]
  expect: {output: [[0.09003, 0.2447, 0.6652, 2]]}

speed:
  timed: {H: 4, N: 2**16, d: 128}
  modelled: {H: 4, N: 2**12, d: 128}
  pattern: uniform
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - Give each head at least a whole block, and compute each score only once.
    - name: split_keys
      ratio: 0.18
      witness: split_keys.cu
      hints:
        - With a block for each head, how many multiprocessors have work?
        - Give each block a slice of one head's keys. It stores its own weighted average, and the
          log of its total. A second kernel merges the slices.

advice:
  needles: A few keys held most of the weight, among them the first and the last. Is every key
    included? Is each slice weighted by its own total when you merge them?
  offset: The scores were in the hundreds. Is the maximum subtracted before expf, in the merge too?
  opposed: Every score was far below zero. Does your maximum start at 0, or does an empty slice
    report a maximum of 0?
  ramp: The scores kept changing. Do you rescale the partial sums to a common maximum?

hints:
  - This is attention with one query for each head. The scores of a head may not fit in shared
    memory.
  - Give each head a block. Write its N scores to scratch memory, take their softmax, and let each
    thread sum one column of the output.
