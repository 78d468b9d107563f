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
    - name: pass
      ratio: 1.75
      witness: baseline.cu
      hints:
        - How many threads do you launch? With one for each row, too few loads are in progress, and
          the accesses of a warp are not coalesced.
        - Give each element a thread, so that thread i copies the float at index i. Use blocks of
          about 256 threads.

hints:
  - The rows follow each other in memory without gaps. Does a thread need to know its row?
  - Give each of the N * N elements a thread, and compare its index with N * N, not with N.
  - If you move four floats at a time as a float4 and N is odd, one float remains at the end. Some
    thread must copy it.
