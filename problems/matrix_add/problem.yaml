format: 1
title: Matrix addition
signature: void solve(const float* A, const float* B, float* C, int N)

sizes:
  N: [1, 5120]
untimed: [N <= 4096]  # as on LeetGPU
arrays:
  A: {role: in, shape: [N, N], range: [-1000, 1000]}
  B: {role: in, shape: [N, N], range: [-1000, 1000]}
  C: {role: out, shape: [N, N]}
patterns: [uniform, integers, wide, ramp, tiny]

example:
  given: {N: 2, A: [[1, 2], [3, 4]], B: [[10, 20], [30, 40]]}
  expect: {C: [[11, 22], [33, 44]]}

speed:
  timed: {N: 5120}
  modelled: {N: 1024}
  tiers:
    - name: pass
      ratio: 1.75
      witness: baseline.cu
      hints:
        - Take two threads whose threadIdx.x differs by 1. How far apart are their elements in
          memory? They should be neighbours.
        - Take the column from x and the row from y, in blocks such as 32 x 8. Launch enough blocks
          to give every element its own thread.

hints:
  - N is the length of a side. How many elements are there, and where is the one in row r, column c?
  - Treat the matrices as vectors of N * N floats. Or launch a 2D grid, take the column from x and
    the row from y, and check both against N.
