format: 1
title: Matrix copy
signature: void solve(const float* A, float* B, int N)

sizes:
  N: [1, 6144]
untimed: [N <= 4096]  # as on LeetGPU
arrays:
  A: {role: in, shape: [N, N], range: [-1000, 1000]}
  B: {role: out, shape: [N, N]}
patterns: [uniform, ramp, wide, tiny]

example:
  given: {N: 2, A: [[1, 2], [3, 4.5]]}
  expect: {B: [[1, 2], [3, 4.5]]}

speed:
  timed: {N: 6144}
  modelled: {N: 1024}
  tiers:
    - {name: pass, ratio: 1.75, witness: baseline.cu}

hints:
  - The rows follow each other in memory without gaps. Does a thread need to know its row?
  - Give each of the N * N elements a thread. If you move one float4 at a time and N is odd, one
    float remains at the end. Some thread must copy it.
