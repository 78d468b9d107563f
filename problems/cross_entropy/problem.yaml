format: 1
title: Cross-entropy loss
signature: void solve(const float* logits, const int* labels, float* loss, int N, int C)

sizes:
  N: [1, 50_000]
  C: [2, 1000]
untimed: [N <= 10_000]  # as on LeetGPU
arrays:
  logits: {role: in, shape: [N, C], range: [-10, 10]}
  labels: {role: in, shape: [N], range: [0, C - 1], pattern: wide}
  loss: {role: out, shape: [1], starts: zero}
work: N * max(C, 128)  # even a very short row may use a whole block
patterns: [uniform, widening, wide, negative, offset, constant, spike_first, spike_last]
long_pattern: widening
cases:
  - {N: 1, C: 1000, pattern: spike_last}
  - {N: 2, C: 257, pattern: spike_last}

example:
  given: {N: 2, C: 3, logits: [[1, 2, 3], [0, 0, 0]], labels: [2, 0]}
  expect: {loss: [0.7531]}

speed:
  timed: {N: 50_000, C: 1000}
  modelled: {N: 1024, C: 1000}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - Spread the rows over many blocks, with at least one thread per row. Compute each row's sum
          only once, and use at most one atomic per row.
    - name: warp_per_row
      ratio: 0.65
      witness: warp_per_row.cu
      hints:
        - With one thread per row, neighbouring threads read addresses that are C floats apart.
          Which threads should share a row?
        - Give each row a warp. Lane l takes classes l, l + 32 and so on, and shuffles add up the
          lanes. __expf is a faster form of expf, and is precise enough here.
        - Add up the block's rows in shared memory before the atomic addition. A warp with no row
          must add zero, and must still reach the barrier.

advice:
  spike_last: The last logit was far above the rest. Does your sum reach the end of the row?
  negative: Every logit was near -10. Do threads without a class add exp(0) to the sum?

hints:
  - 'There are two reductions: over the classes of a row, and over the rows. The probabilities
    themselves are never needed.'
  - Give each row a thread. It adds up expf of the row's logits, takes logf of the sum, and
    subtracts the logit at the row's label. It then divides by N, and adds that to loss[0] with
    atomicAdd.
