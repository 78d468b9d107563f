format: 1
title: Count equal elements
signature: void solve(const int* input, int* output, int N, int K)

sizes:
  N: [1, 2**26]
scalars:
  K: {range: [1, 100_000]}
arrays:
  input: {role: in, shape: [N], range: [1, 100_000]}
  output: {role: out, shape: [1], starts: zero}
patterns: [few, uniform, constant, offset, spike_first, spike_last]

example:
  given: {N: 6, K: 7, input: [7, 2, 7, 7, 9, 1]}
  expect: {output: [3]}

speed:
  timed: {N: 2**26}
  modelled: {N: 2**21}
  tiers:
    - name: pass
      ratio: 2.5
      witness: baseline.cu
      hints:
        - A quarter of the timed elements match. What does one atomicAdd per match cost?
        - Sum the comparisons within each block, and add the block's count to the output once.
    - name: streaming
      ratio: 0.55
      witness: streaming.cu
      hints:
        - A block that covers only 256 elements spends more time on combining than on reading. Give
          it more elements.
        - Let each thread count a few dozen elements, blockDim.x apart, before the threads combine
          their counts. __shfl_down_sync works on ints too.

advice:
  constant: Every element matched. Can two threads update the count at once?
  spike_last: Only the last element matched. Does a thread look at it?
  spike_first: Only the first element matched. Does a thread look at it?

hints:
  - A comparison gives 0 or 1, so a count is a sum. What happens if two threads run output[0] += 1
    at the same time?
  - Each thread puts 1 in a shared int array if its element exists and equals K, and 0 otherwise.
    Sum those as a tree, and add the block's count to the output with atomicAdd.
