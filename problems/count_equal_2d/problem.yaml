format: 1
title: Count equal elements in a matrix
signature: void solve(const int* input, int* output, int N, int M, int K)

sizes:
  N: [1, 10_000]
  M: [1, 10_000]
constraints: [N * M <= 2**26]
scalars:
  K: {range: [1, 100]}
arrays:
  input: {role: in, shape: [N, M], range: [1, 100]}
  output: {role: out, shape: [1], starts: zero}
patterns: [few, uniform, constant, spike_first, spike_last]
cases:
  # A count of 2**24 + 1 or more, and odd, so that a float cannot hold it.
  - {N: 4097, M: 4099, pattern: constant}

example:
  given: {N: 2, M: 4, K: 6, input: [[6, 3, 8, 6], [9, 6, 1, 3]]}
  expect: {output: [3]}

speed:
  timed: {N: 8192, M: 8192}
  modelled: {N: 256, M: 8192}
  tiers:
    - name: pass
      ratio: 2.5
      witness: baseline.cu
      hints:
        - Atomic additions to one address happen one at a time. Add up each block's values in shared
          memory, and let one thread add that total to the output.
        - Let threadIdx.x run along a row, so that a warp loads neighbouring elements.
    - name: flat
      ratio: 0.55
      witness: flat.cu
      hints:
        - Does the count depend on where a row ends?
        - Treat the input as N * M consecutive integers. Let each thread count a few dozen of them
          in a register, blockDim.x apart, before the block combines the counts.

advice:
  constant: Every element matched. Can two threads update the count at once, and is the count an
    integer?
  spike_last: The last element matched. Does the grid reach the last row and the last column?
  spike_first: The first element matched. Does a thread look at it?

hints:
  - K is the value to look for, not a size. The matrix has N rows, and each row has M elements.
  - In a 2D grid, x must cover the M columns and y the N rows. Element (row, col) is
    input[row * M + col].
  - Let each thread store 1 or 0 in shared memory, at threadIdx.y * blockDim.x + threadIdx.x. A
    thread outside the matrix stores 0. Add these up, and let one thread add the total to the
    output.
