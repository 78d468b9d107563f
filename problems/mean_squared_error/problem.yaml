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
    - name: pass
      ratio: 2.5
      witness: baseline.cu
      hints:
        - Atomics on one address run one after another. Add up each block's squares in shared memory
          first, and launch enough blocks to use the whole GPU.
    - name: streaming
      ratio: 0.55
      witness: streaming.cu
      hints:
        - The barriers and the atomic cost the same however many elements a block covers. How can it
          cover more?
        - Let each thread add up a few dozen squares, blockDim.x apart, in a register. Then far
          fewer block reductions are needed. Combine the threads' sums with __shfl_down_sync.

advice:
  offset: Both inputs were near 1000 and close together. Do you subtract before you square?

hints:
  - Square each difference as you load it, and reduce as for a sum. When is it safe to divide by N?
  - No thread knows when the other blocks are done. Either divide each block's sum by N before
    adding it, or divide in a second launch.
  - Each thread puts the square of predictions[i] - targets[i] in shared memory, or zero if it is
    past the end. Sum those as a tree. Thread 0 adds the block's sum, divided by N, with atomicAdd.
