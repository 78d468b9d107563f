format: 1
title: Histogram
signature: void solve(const int* input, int* histogram, int N, int num_bins)

sizes:
  N: [1, 2**26]
  num_bins: [1, 1024]
arrays:
  input: {role: in, shape: [N], range: [0, num_bins - 1]}
  histogram: {role: out, shape: [num_bins], starts: zero}
patterns: [uniform, wide, constant, ramp, offset]
cases:
  - {N: 5000, num_bins: 1024, pattern: ramp}
  - {N: 70_001, num_bins: 1000, pattern: uniform}

example:
  given: {N: 7, num_bins: 4, input: [0, 3, 1, 3, 3, 0, 1]}
  expect: {histogram: [2, 2, 0, 3]}

speed:
  timed: {N: 2**26, num_bins: 256}
  modelled: {N: 2**20, num_bins: 256}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - Launch enough blocks to fill the GPU, and read each element only once.
    - name: private_bins
      ratio: 0.3
      witness: private_bins.cu
      hints:
        - All the threads of the GPU wait for the same few bins. Could fewer threads share a bin?
        - Give each block a histogram of its own in shared memory. Clear it, count into it, and add
          it to the global one, with a barrier between the steps. There may be more bins than
          threads, so clear and merge them in loops.
    - name: streaming
      ratio: 0.03
      witness: streaming.cu
      hints:
        - Count the global atomics that are left. The merge is worth its cost only if a block counts
          far more elements than there are bins.
        - Launch only as many blocks as the GPU holds at once, and let them loop over the input.
          Load several int4 values before you count the first.

advice:
  constant: Every element fell into one bin. Is the increment atomic?

hints:
  - Two threads may update the same bin at the same moment. How do you make sure that both
    increments count?
  - Give each element a thread, which calls atomicAdd(&histogram[input[i]], 1).
