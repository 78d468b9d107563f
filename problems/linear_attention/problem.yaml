format: 1
title: Linear attention
signature: void solve(const float* Q, const float* K, const float* V, float* output, int M, int d)

sizes:
  M: [1, 2**15]
  d: [1, 128]
untimed: [M <= 10_000]
work: M * (d + 4) * (d + 4)
simulated_work: 2_000_000
arrays:
  Q: {role: in, shape: [M, d], range: [-5, 5]}
  K: {role: in, shape: [M, d], range: [-5, 5]}
  V: {role: in, shape: [M, d], range: [-5, 5]}
  output: {role: out, shape: [M, d]}
patterns: [uniform, few_features, negative, wide, ramp]
long_pattern: few_features
cases:
  - {M: 67, d: 128, pattern: uniform}
  - {M: 1100, d: 33, pattern: uniform}

example:
  given: {M: 2, d: 2, Q: [[1, 0], [0, 3]], K: [[2, 0], [-1, 1]], V: [[1, 0], [0, 4]]}
  expect: {output: [[0.719, 1.124], [0.4555, 2.178]]}

speed:
  timed: {M: 2**15, d: 128}
  modelled: {M: 2048, d: 128}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - Do not compute the M x M weights. Sum the d x d state once, and use it for every query.
    - name: split_tiles
      ratio: 0.28
      witness: split_tiles.cu
      hints:
        - The state has few elements, and each is a very long sum. How many warps does that give
          each multiprocessor?
        - Give each block a slice of the tokens, and let it add its part of the state with
          atomicAdd. Tile both products, and apply phi while you load a tile.

advice:
  negative: Every feature was small, and so was the denominator. Do you add an epsilon to it, or
    does padding add phi(0) = 1?

hints:
  - First compute the d x d state and the d totals from K and V. A second kernel can then compute
    each row of the output from one row of Q.
  - phi applies to Q and K, but not to V. There is no division by sqrt(d), and no mask.
  - phi(0) is 1. If you pad a tile with zeros, pad it after phi and not before.
