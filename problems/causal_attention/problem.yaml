format: 1
title: Causal attention
signature: void solve(const float* Q, const float* K, const float* V, float* output, int M, int d)

sizes:
  M: [1, 4096]
  d: [1, 128]
work: M * M * (d + 8)
simulated_work: 12_500_000  # enough for 1025 tokens
arrays:
  Q: {role: in, shape: [M, d], range: [-10, 10]}
  K: {role: in, shape: [M, d], range: [-10, 10]}
  V: {role: in, shape: [M, d], range: [-10, 10]}
  output: {role: out, shape: [M, d]}
patterns: [uniform, offset, opposed, wide, ramp]
cases:
  - {M: 131, d: 128, pattern: uniform}
  - {M: 70, d: 64, pattern: ramp}

example:
  given: {M: 3, d: 1, Q: [[5], [0], [1]], K: [[0], [1], [2]], V: [[1], [2], [3]]}
  expect: {output: [[1], [1.5], [2.575]]}

speed:
  timed: {M: 4096, d: 128}
  modelled: {M: 512, d: 128}
  tiers:
    - name: pass
      ratio: 2.5
      witness: baseline.cu
      hints:
        - One thread per token is too few threads, and the last rows take the longest. Give each
          visible score and each output its own thread, and each row's softmax a block.
    - name: tiled
      ratio: 0.5
      witness: lower_tiles.cu
      hints:
        - Tile both products, as in attention. Which tiles do you not need at all?
        - A tile of scores that is completely above the diagonal is never needed. A tile of outputs
          can stop at the last key that its last row sees.
        - Compute the tiles on the diagonal completely. Let the softmax kernel write zeros over
          their hidden part, so that the second product needs no mask.

advice:
  offset: The scores were in the hundreds. Do you subtract the maximum, taken over the visible keys
    only?
  opposed: Every score was far below zero. A hidden key must score even lower, so a score of 0 or
    -100 does not hide it.
  ramp: Later keys scored higher. Does the row's maximum include a hidden key?

hints:
  - Row i is ordinary attention over the first i + 1 keys. A hidden key needs a weight of 0. A score
    of 0 does not give that, because exp(0) is 1.
  - Leave hidden keys out of the maximum too. If a hidden key is the maximum, every visible weight
    may underflow, and the row becomes 0 / 0.
  - Use the three kernels from attention, and stop each at the diagonal. Compute a score only if j
    <= i, take the softmax of the first i + 1 scores of row i, and add up only those rows of V. The
    hidden scores are then never written or read.
