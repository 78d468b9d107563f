format: 1
title: Segmented prefix sum
signature: void solve(const float* values, const int* flags, float* output, int N)

sizes:
  N: [1, 2**25]
arrays:
  values: {role: in, shape: [N], range: [-100, 100]}
  flags: {role: in, shape: [N], range: [0, 1], pattern: constant}  # prepare replaces them
  output: {role: out, shape: [N]}
patterns: [uniform, integers, one_segment, long_segments, aligned_segments, singletons, wide, tiny]
long_pattern: integers
cases:
  - {N: 4100, pattern: one_segment}
  - {N: 4100, pattern: aligned_segments}
  - {N: 70001, pattern: long_segments}
  - {N: 300_007, pattern: long_segments}
  - {N: 2**20 + 2051, pattern: one_segment}
  - {N: 2**25, pattern: one_segment}

example:
  given: {N: 7, values: [3, 1, 4, 1, 5, 9, 2], flags: [1, 0, 0, 1, 1, 0, 0]}
  expect: {output: [0, 3, 4, 0, 0, 5, 14]}

speed:
  timed: {N: 2**25}
  modelled: {N: 2**19}
  tiers:
    - name: pass
      ratio: 2.5
      witness: baseline.cu
      hints:
        - Divide the array into equal blocks that run in parallel, not into segments. Do not let one
          block walk the whole array, or each thread walk back to the start of its segment.
    - name: shuffles
      ratio: 0.75
      witness: shuffles.cu
      techniques: [shuffles]
      hints:
        - A scan in shared memory needs many barriers for each 256 elements. Which of its steps
          could stay within a thread, or within a warp?
        - Let each thread load four neighbouring elements with float4 and int4, and combine them in
          registers. Scan the threads' pairs with __shfl_up_sync. Only one pair per warp has to go
          through shared memory.
        - You do not have to shuffle the flags. One __ballot_sync of them tells a lane how many
          lanes to its left belong to its segment. Add a shuffled sum only if it comes from one of
          those lanes.

advice:
  one_segment: The whole array was one segment. Does a sum pass through a block that has no flag?
  long_segments: Segments spanned many blocks. Does a sum pass through a block that has no flag?
  aligned_segments: Segments began at multiples of 256. A block that starts with a flag must not add
    the sum from earlier blocks.
  singletons: Every flag was 1, so every output is 0.

hints:
  - Describe a range of the array by two things. One is whether a segment starts in it. The other is
    the sum since the last start. How do you combine two neighbouring ranges?
  - If a segment starts in the right range, keep that range's sum. Otherwise add the left range's
    sum to it. A segment starts in the result if one starts in either range. This rule is
    associative, so any prefix sum algorithm works with it in place of +. It is not commutative, so
    keep left and right in order.
  - Let each block reduce its elements to one pair. Scan those pairs to get each block's carry. Then
    let each block scan its own elements, starting from its carry.
  - An element's output is the sum of the combined pair of everything before it, or 0 if its own
    flag is 1. Do not apply that last rule to the blocks' pairs. A block with a flag still needs its
    carry, up to its first flag.
