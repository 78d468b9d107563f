format: 1
title: Launching from a kernel
signature: >-
  void solve(const int* offsets, const int* first, const int* step, int* output, int segments)
dynamic_parallelism: true
techniques: [device_launches]

sizes:
  N: [1, 2**22]
  segments: [1, 512]
arrays:
  offsets: {role: in, shape: [segments + 1], range: [0, N]}
  first: {role: in, shape: [segments], range: [-1000, 1000]}
  step: {role: in, shape: [segments], range: [-100, 100]}
  output: {role: out, shape: [N]}
work: N + 256 * segments
patterns: [uniform, ramp]

example:
  given: {N: 5, segments: 3, offsets: [0, 3, 3, 5], first: [10, 7, 0], step: [2, 1, -5]}
  expect: {output: [10, 12, 14, 0, -5]}

hints:
  - Use two kernels. One has a thread for each segment, and the other has a thread for each element
    of one segment.
  - A thread of the parent reads its segment's length, and launches the child with <<<blocks,
    threads>>>, just as the host would. Round the number of blocks up, and skip an empty segment.
  - Pass the child output + offsets[s], the length, first[s] and step[s]. Its thread k writes first
    + k * step, if k is below the length.
