format: 1
title: Reduction with warp shuffles
signature: void solve(const float* input, float* output, int N)
techniques: [shuffles]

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
    threads: N * 5 // 8
    barriers: N // 12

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
  - Which steps of the tree involve only one warp? What do the other warps do during those steps?
  - __shfl_down_sync(0xffffffff, value, offset) returns the value of the lane that is offset places
    higher. Add that to your own value for offsets of 16, 8, 4, 2 and 1. Lane 0 then has the sum.
  - Let each warp sum its values by shuffles, and let its lane 0 store that sum in shared memory.
    After one barrier, warp 0 sums those values in the same way. Its other lanes must take part,
    with the value 0.
