format: 1
title: Reduction without divergence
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
  - Write down which threads add when stride is 1. How many warps hold such a thread, and how many
    lanes of each of those warps work?
  - Keep the same pairs, but choose other threads to add them. Which threads would fill whole warps?
  - Let thread t add pair number t, which starts at 2 * stride * t. A thread works only if that
    index is inside the block's array.
