format: 1
title: Subarray sum
signature: void solve(const int* input, int* output, int N, int S, int E)

# The bounds are sizes and not scalars, because they decide how much work there is.
sizes:
  N: [1, 2**26]
  S: [0, N - 1]
  E: [S, N - 1]
arrays:
  input: {role: in, shape: [N], range: [1, 10]}
  output: {role: out, shape: [1], starts: zero}
patterns: [uniform, constant, ramp]
cases:
  # Every alignment of both ends, lengths around a block, and sums that a float cannot hold.
  - {N: 24, S: 0, E: 16}
  - {N: 24, S: 0, E: 17}
  - {N: 24, S: 0, E: 18}
  - {N: 24, S: 0, E: 19}
  - {N: 24, S: 1, E: 16}
  - {N: 24, S: 1, E: 17}
  - {N: 24, S: 1, E: 18}
  - {N: 24, S: 1, E: 19}
  - {N: 24, S: 2, E: 16}
  - {N: 24, S: 2, E: 17}
  - {N: 24, S: 2, E: 18}
  - {N: 24, S: 2, E: 19}
  - {N: 24, S: 3, E: 16}
  - {N: 24, S: 3, E: 17}
  - {N: 24, S: 3, E: 18}
  - {N: 24, S: 3, E: 19}
  - {N: 8, S: 0, E: 0}
  - {N: 8, S: 1, E: 2}
  - {N: 300, S: 10, E: 264}
  - {N: 300, S: 10, E: 265}
  - {N: 300, S: 10, E: 266}
  - {N: 1025, S: 0, E: 1024}
  - {N: 2000, S: 512, E: 1535}
  - {N: 9000, S: 3, E: 8195}
  - {N: 20000, S: 8191, E: 16386}
  - {N: 70001, S: 1234, E: 69000}
  - {N: 1048000, S: 300002, E: 1047999}
  - {N: 6000001, S: 0, E: 6000000}
  - {N: 9000000, S: 2000003, E: 8999001}

example:
  given: {N: 6, S: 1, E: 4, input: [9, 2, 7, 1, 4, 8]}
  expect: {output: [14]}

speed:
  timed: {N: 2**26, S: 5, E: 67_108_858}
  modelled: {N: 2**21, S: 5, E: 2_097_146}
  tiers:
    - name: pass
      ratio: 2.5
      witness: baseline.cu
      hints:
        - Atomic additions to one address happen one at a time. Add up each block's values in shared
          memory, and let one thread add that total to the output.
    - name: streaming
      ratio: 0.55
      witness: aligned_groups.cu
      hints:
        - A block that reads only one element for each thread spends most of its time in its
          reduction.
        - Let each thread add up a few dozen elements, blockDim.x apart, before the threads combine
          their sums.
        - If you use int4 loads, start them at the first index from S on that is a multiple of 4.
          Add the elements before it, and those after the last whole group, one at a time.

hints:
  - Both ends belong to the range. How many elements does it have when S equals E?
  - Size the grid from E - S + 1, not from N. Thread i takes input[S + i], or 0 if that is past E.
  - "Add up each block's values in shared memory, and let one thread add that total to the output.
    Keep the sums in int: a float cannot hold them exactly."
