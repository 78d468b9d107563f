format: 1
title: Reduction without bank conflicts
signature: void solve(const float* input, float* output, int N)

sizes:
  N: [1, 2**25]
arrays:
  input: {role: in, shape: [N], range: [-1000, 1000]}
  output: {role: out, shape: [1], starts: zero}
patterns: [uniform, integers, wide, constant, spike_first, spike_last]
long_pattern: integers

example:
  given: {N: 5, input: [1, 2, 3, 4, -2.5]}
  expect: {output: [7.5]}

counts:
  sizes: {N: 2**22}
  at_most:
    divergent_branches: N // 8
    bank_conflicts: N // 64

speed:
  timed: {N: 2**25}
  modelled: {N: 2**20}
  tiers:
    - name: pass
      ratio: 4
      witness: baseline.cu
      hints:
        - Keep the plan of the starter. Many blocks each add up a part of the input, and only one
          thread of each block adds to the output.

advice:
  spike_last: The last element was far larger than the rest. Is it part of your sum?

hints:
  - Word i of shared memory is in bank i % 32. Which banks do lanes 0, 8, 16 and 24 use when stride
    is 2?
  - The additions may pair the values in any way. Which pairs let thread t use element t?
  - Start with half = BLOCK / 2. Each thread t below half adds element t + half to element t. Then
    halve it, with a barrier between the steps.
