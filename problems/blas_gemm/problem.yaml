format: 1
title: Matrix multiplication with BLAS
signature: void solve(const float* A, const float* B, float* C, int M, int N, int K)
links: cublas

sizes:
  M: [1, 1024]
  N: [1, 1024]
  K: [1, 1024]
arrays:
  A: {role: in, shape: [M, K], range: [-100, 100]}
  B: {role: in, shape: [K, N], range: [-100, 100]}
  C: {role: out, shape: [M, N]}
work: M * N * K
simulated_work: 2**23
patterns: [uniform, integers, wide]
long_pattern: integers

example:
  given: {M: 2, N: 2, K: 3, A: [[1, 2, 3], [4, 5, 6]], B: [[1, 0], [0, 1], [2, 1]]}
  expect: {C: [[7, 5], [16, 11]]}

hints:
  - A row-major M x K matrix has the same bytes as its transpose, a K x M matrix, in column-major
    order.
  - The transpose of A B is the transpose of B times the transpose of A. Pass B first, with no
    transpose flags. A leading dimension is the length of a row as you stored it.
  - The three sizes are N, M, K, in that order. The leading dimensions are N for B, K for A, and N
    for C. Pass the addresses of two floats, alpha = 1 and beta = 0.
