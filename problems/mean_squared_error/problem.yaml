format: 1
title: Mean squared error
signature: void solve(const float* predictions, const float* targets, float* mse, int N)

sizes:
  N: [1, 2**25]
arrays:
  predictions: {role: in, shape: [N], range: [-1000, 1000]}
  targets: {role: in, shape: [N], range: [-1000, 1000]}
  mse: {role: out, shape: [1], starts: zero}
patterns: [uniform, sparse, bits, wide, offset, ramp, tiny]
long_pattern: sparse
cases:
  - {N: 2**16, pattern: bits}

example:
  given: {N: 4, predictions: [1, 2, 3, 4], targets: [1, 4, 2, 4.5]}
  expect: {mse: [1.3125]}

speed:
  timed: {N: 2**25}
  modelled: {N: 2**20}
  pattern: bits
  tiers:
    - {name: pass, ratio: 2.5, witness: baseline.cu}
    - {name: streaming, ratio: 0.55, witness: streaming.cu}

advice:
  offset: Both inputs were near 1000 and close together. Do you subtract before you square?

hints:
  - Square each difference as you load it, and reduce as for a sum. When is it safe to divide by N?
  - No thread knows when the other blocks are done. Either divide each block's sum by N before
    adding it, or divide in a second launch.
  - Let each thread add up a few dozen elements in a register. Then far fewer block reductions are
    needed.
