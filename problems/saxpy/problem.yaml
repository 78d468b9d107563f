format: 1
title: SAXPY
signature: void solve(float a, const float* x, float* y, int N)

sizes:
  N: [1, 2**25]
scalars:
  a: {range: [-4, 4]}
arrays:
  x: {role: in, shape: [N], range: [-1000, 1000]}
  y: {role: inout, shape: [N], range: [-1000, 1000]}
patterns: [uniform, integers, wide, ramp, tiny]

example:
  given: {N: 3, a: 2, x: [1, 2, 3], y: [10, 20, -6.5]}
  expect: {y: [12, 24, -0.5]}

speed:
  timed: {N: 2**25}
  modelled: {N: 2**20}
  tiers:
    - name: pass
      ratio: 1.75
      witness: baseline.cu
      hints:
        - Do neighbouring threads access neighbouring elements? If each thread takes a long run of
          elements, the accesses of a warp are not coalesced. Give each thread one element.
        - How many blocks do you launch? A block runs on one multiprocessor, so a few blocks leave
          most of the GPU idle. Use blocks of about 256 threads, and let their number grow with the
          input.

hints:
  - y is read as well as written. What happens to an element that two threads both update?
  - One thread for each element is enough. If you loop instead, step by the size of the whole grid,
    gridDim.x * blockDim.x.
