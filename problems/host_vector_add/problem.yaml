format: 1
title: Vector addition from the host
signature: void solve(const float* A, const float* B, float* C, int N)
harness: harness.py

sizes:
  N: [1, 2**22]
arrays:
  A: {role: in, shape: [N], range: [-1000, 1000], memory: host}
  B: {role: in, shape: [N], range: [-1000, 1000], memory: host}
  C: {role: out, shape: [N], memory: host}
patterns: [uniform, wide, ramp]

example:
  given: {N: 3, A: [1, 2, 3], B: [10, 20, 30]}
  expect: {C: [11, 22, 33]}

hints:
  - A kernel cannot read ordinary host memory. Each array needs a buffer of the same size on the
    device.
  - Allocate three buffers with cudaMalloc, and copy the two inputs with cudaMemcpy. Launch, copy
    the output back, and cudaFree all three. Sizes are in bytes, and cudaMemcpy takes the
    destination first.
