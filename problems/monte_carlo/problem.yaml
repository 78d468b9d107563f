format: 1
title: Monte Carlo integration
signature: void solve(const float* y_samples, float* result, float a, float b, int n_samples)

sizes:
  n_samples: [1, 2**26]
scalars:
  a: {range: [-1000, 1000]}
  b: {range: [-1000, 1000]}
arrays:
  y_samples: {role: in, shape: [n_samples], range: [-10_000, 10_000]}
  result: {role: out, shape: [1], starts: zero}
patterns: [uniform, sparse, integers, wide, offset, spike_last, tiny]
long_pattern: sparse
cases:
  - {n_samples: 2**16, pattern: integers}
  - {n_samples: 2**20, pattern: integers}

example:
  given: {n_samples: 4, a: 1, b: 4, y_samples: [2, 7.5, 1.5, 5]}
  expect: {result: [12]}

speed:
  timed: {n_samples: 2**26}
  modelled: {n_samples: 2**21}
  pattern: integers
  tiers:
    - name: pass
      ratio: 2.5
      witness: baseline.cu
      hints:
        - Atomic additions to one address happen one at a time. Add up each block's values in shared
          memory, and let one thread add that total to the output.
    - name: streaming
      ratio: 0.5
      witness: two_passes.cu
      hints:
        - A block that reads only one sample for each thread spends most of its time in its
          reduction.
        - Let each thread add up a few dozen samples in a register, blockDim.x apart.
        - Each block may then store its sum in a scratch array. A second launch of one block adds
          those up and scales the total.

advice:
  sparse: Only a few samples were not zero, among them the first and the last. Is each one added
    exactly once?

hints:
  - The samples are given, so you need no random numbers. The answer is their sum times one number.
    Which number?
  - That number is (b - a) / n_samples. No thread knows when the whole sum is complete, so where can
    it be applied?
  - Add up each block's samples in shared memory. Let one thread multiply that sum by the weight,
    and add it to result[0] with atomicAdd.
