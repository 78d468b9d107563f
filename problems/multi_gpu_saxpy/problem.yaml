format: 1
title: SAXPY on four GPUs
signature: void solve(const float* x, float* y, float alpha, int N)
gpus: 4

sizes:
  N: [1, 2**22]
scalars:
  alpha: {range: [-10, 10]}
arrays:
  x: {role: in, shape: [N], range: [-1000, 1000]}
  y: {role: inout, shape: [N], range: [-1000, 1000]}
patterns: [uniform, wide, ramp]

example:
  given: {N: 6, alpha: 2, x: [1, 2, 3, 4, 5, 6], y: [10, 20, 30, 40, 50, 60]}
  expect: {y: [12, 24, 36, 48, 60, 72]}

counts:
  sizes: {N: 2**20}
  at_most:
    busiest_gpu_flops: 2 * N * 3 // 10
    idle_gpus: 0

hints:
  - Give GPU g the elements from g * N / 4 up to (g + 1) * N / 4. That covers every element, even if
    4 does not divide N. A part may be empty.
  - After cudaSetDevice(g), new memory and new streams belong to GPU g, and kernels run there. It
    needs its own copy of its parts of x and y.
  - In a first loop, create a stream on each GPU. Queue two cudaMemcpyPeerAsync calls, the kernel
    and the copy back in it. In a second loop, wait for each stream and free its memory.
