format: 1
title: Sparse matrix in dense storage
signature: void solve(const float* A, const float* x, float* y, int M, int N, int nnz)

sizes:
  M: [1, 10_000]
  N: [1, 10_000]
constraints: [M * N <= 2**26]
scalars:
  nnz: {range: [0, M * N]}
arrays:
  # A row's products of these integers add up exactly: 8 * 8 * 10,000 is below 2**24.
  A: {role: in, shape: [M, N], range: [-100, 100], integers: 8}
  x: {role: in, shape: [N], range: [-100, 100], integers: 8}
  y: {role: out, shape: [M]}
work: M * max(N, 128)  # even a very short row may use a whole block
patterns: [uniform, integers, wide, spike_last, tiny, empty]
long_pattern: integers

example:
  given: {M: 3, N: 4, nnz: 4, A: [[0, 3, 0, -1], [0, 0, 0, 0], [2, 0, 0.5, 0]], x: [1, 2, 6, 4]}
  expect: {y: [2, 0, 5]}

speed:
  timed: {M: 4096, N: 10_000}
  modelled: {M: 256, N: 10_000}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - Give each row at least one thread, and keep its sum in a register. Do not convert the
          matrix to another format first.
    - name: coalesced
      ratio: 0.3
      witness: block_per_row.cu
      hints:
        - With a thread for each row, how many blocks are there, and how far apart are the addresses
          that a warp loads?
        - Give each row a block. Thread t takes columns t, t + blockDim.x and so on, and the block
          adds up the threads' sums. Do not test for zeros.

advice:
  empty: The whole matrix was zero, and nnz was 0. Is every element of y still written?
  tiny: The entries were very small, but not zero. Do you skip values below a threshold?
  spike_last: The last element of x was far larger than the rest. Does each row reach its last
    column?

hints:
  - A holds all M * N values, zeros included. Does nnz tell you where any of them is?
  - You may ignore nnz. y[m] is the dot product of row m with x, and a row of zeros must store 0.
