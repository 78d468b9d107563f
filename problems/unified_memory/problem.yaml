format: 1
title: Unified memory
signature: float* solve(const float* input, int N)
harness: harness.py

sizes:
  N: [1, 2**16]
arrays:
  input: {role: in, shape: [N], range: [-1000, 1000], memory: host}
  output: {role: out, shape: [N], type: float, memory: host}
patterns: [uniform, wide]

example:
  given: {N: 3, input: [1, -2, 3]}
  expect: {output: [1, 4, 9]}

hints:
  - cudaMallocManaged gives a pointer that both host code and kernels can use. input is not such a
    pointer.
  - A launch returns before the kernel has finished, and there is no cudaMemcpy here to wait for it.
  - Allocate N * sizeof(float) bytes of managed memory, and copy input into it with a loop. Launch
    square with that pointer as both input and output. Call cudaDeviceSynchronize(), and return the
    pointer without freeing it.
