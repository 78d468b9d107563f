format: 1
title: Mixture-of-experts gating
signature: void solve(const float* logits, float* topk_weights, int* topk_indices, int M, int E, int k)

sizes:
  M: [1, 2**17]
  E: [1, 256]
  k: [1, E]
constraints: [M * k <= 2_560_000]
untimed: [M <= 10_000]  # as on LeetGPU
work: M * max(E, 32) * k
arrays:
  logits: {role: in, shape: [M, E], range: [-100, 100]}
  topk_weights: {role: out, shape: [M, k], starts: zero}
  topk_indices: {role: out, shape: [M, k], starts: zero}
patterns: [uniform, negative, offset, ramp, spread]
cases:
  - {M: 37, E: 64, k: 2}
  - {M: 9, E: 256, k: 8, pattern: ramp}
  - {M: 5, E: 255, k: 33, pattern: negative}
  - {M: 3, E: 256, k: 256, pattern: spread}

example:
  given: {M: 2, E: 4, k: 2, logits: [[0.5, 2, -1, 3], [-2, -7, -5, -4]]}
  expect: {topk_weights: [[0.7311, 0.2689], [0.8808, 0.1192]], topk_indices: [[3, 1], [0, 3]]}

speed:
  timed: {M: 2**17, E: 256, k: 8}
  modelled: {M: 2**12, E: 256, k: 8}
  pattern: distinct
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - Give each token its own thread or warp, in one launch. Do not sort a whole row, because k
          searches for a maximum are enough.
    - name: warp_per_token
      ratio: 0.32
      witness: warp_per_token.cu
      hints:
        - With one thread per token, how many cache lines does one load of a warp touch? And how
          often is each logit loaded?
        - Give each token a warp. A row has at most 256 logits, so each lane can keep 8 of them in
          registers.
        - In each of k rounds, every lane finds its own best logit, and __shfl_xor_sync finds the
          best of the warp. The lane that holds the winner writes its index.

advice:
  negative: Every logit was near -100. Does your search for the maximum start at 0, and do you
    subtract the largest logit before expf?
  offset: Every logit was near 100, and expf(100) overflows. Subtract the largest logit first.
  ramp: The best experts were the last of each row. Does your search reach the end of the row?

hints:
  - The tokens are independent. For one token, find the largest logit, then the second largest, and
    so on.
  - You may not change the logits to mark an expert as taken. But no two logits of a row are equal,
    so the next one is the largest that is below the one before.
  - The first logit that you find is the row's maximum. Store expf(logit - maximum) for each chosen
    expert, add those k numbers up, and divide each by the total.
