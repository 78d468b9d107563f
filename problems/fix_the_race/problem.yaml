format: 1
title: Fix the race
signature: void solve(const int* input, int* is_peak, int* count, int N)

sizes:
  N: [1, 2**22]
arrays:
  input: {role: in, shape: [N], range: [-1000, 1000]}
  is_peak: {role: out, shape: [N]}
  count: {role: out, shape: [1], starts: zero}
patterns: [uniform, integers, constant, ramp]

example:
  given: {N: 6, input: [1, 3, 2, 2, 5, 4]}
  expect: {is_peak: [0, 1, 0, 0, 1, 0], count: [2]}

hints:
  - Submit the file as it is. A race report names two lines, and says what each did to the same
    address.
  - There are two races. Which threads wrote the elements of tile that a thread reads? And how many
    blocks update count at the same time?
  - Put __syncthreads() after the stores to tile and before the line that reads it. Add each block's
    peaks to count with atomicAdd.
