format: 1
title: Sums of ragged segments
signature: void solve(const float* values, const int* offsets, float* sums, int N, int segments)
dynamic_parallelism: true

sizes:
  N: [1, 2**22]
  segments: [1, 2**16]
arrays:
  values: {role: in, shape: [N], range: [-1000, 1000]}
  offsets: {role: in, shape: [segments + 1], range: [0, N]}
  sums: {role: out, shape: [segments]}
work: N + 16 * segments
patterns: [uniform, integers, wide, spike_first, spike_last]
long_pattern: integers
cases:
  - {N: 60000, segments: 40, pattern: integers}

example:
  given: {N: 5, segments: 3, values: [1, 2, 3, 4, 5], offsets: [0, 2, 2, 5]}
  expect: {sums: [3, 0, 12]}

hints:
  - One thread per segment is correct, but one long segment then keeps a whole warp waiting.
    Remember to write 0 for an empty segment.
  - Give each segment a warp. Lane l starts at offsets[s] + l, and steps by 32 while it is below
    offsets[s + 1]. After the loop, all 32 lanes add up with __shfl_down_sync, and lane 0 stores the
    sum.
  - To try dynamic parallelism, let a thread add up a short segment itself, and launch a child grid
    for a long one. Set the sum to zero before the child adds to it. Choose the length so that there
    cannot be more than 2048 children.
