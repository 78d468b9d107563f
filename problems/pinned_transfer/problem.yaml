format: 1
title: Page-locked transfers
signature: void solve(const float* input, float* output, int N)
harness: harness.py

sizes:
  N: [1, 2**22]
arrays:
  input: {role: in, shape: [N], range: [-1000, 1000], memory: host}
  output: {role: out, shape: [N], memory: host}
patterns: [uniform, wide]

example:
  given: {N: 3, input: [1, -2, 3]}
  expect: {output: [1, 4, 9]}

hints:
  - cudaMallocHost gives new page-locked memory. cudaHostRegister locks memory that already exists.
    The rule holds for the copy back too.
  - Undo them with cudaFreeHost and cudaHostUnregister. With page-locked memory, cudaMemcpyAsync
    returns before the copy is finished. Wait for the copy before you read the data.
  - Allocate one page-locked buffer and one device buffer. Fill the first from input with memcpy,
    copy it to the device, launch, and copy back into it. Wait, memcpy it to output, and free both.
