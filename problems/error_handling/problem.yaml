format: 1
title: Error handling
signature: cudaError_t solve(const float* input, float* output, int N)
harness: harness.py

sizes:
  N: [1, 2**20]
arrays:
  input: {role: in, shape: [N], range: [-1000, 1000], memory: host}
  output: {role: out, shape: [N], memory: host}
patterns: [uniform, wide]

example:
  given: {N: 3, input: [1, -2, 3]}
  expect: {output: [1, 4, 9]}

hints:
  - Every runtime call returns a status. A kernel launch does not, so call cudaGetLastError() after
    it.
  - An early return must still free what was allocated before it. Initialize the pointers to
    nullptr, and let every path end in the same clean-up code. Or let a destructor free them.
  - Keep one status variable, and run each step only while it is cudaSuccess. Then free both buffers
    and return the variable. Do not overwrite it with the result of cudaFree.
