format: 1
title: 2D Fourier transform
signature: void solve(const float* signal, float* spectrum, int M, int N)

sizes:
  M: [1, 4096]
  N: [1, 4096]
constraints:
  - M * N <= 2**22
  - 0 >= min(M * N - 2**18, 4096 % M + 4096 % N)  # above 2**18 elements, only powers of two
work: M * N
simulated_work: 40_000
flat_tensors: true  # as on LeetGPU
arrays:
  signal: {role: in, shape: [M, N, 2], range: [-10, 10]}
  spectrum: {role: out, shape: [M, N, 2]}
patterns: [uniform, impulse, tone, wide]
cases:
  - {M: 8, N: 16, pattern: impulse}
  - {M: 64, N: 30, pattern: uniform}
  - {M: 45, N: 128, pattern: tone}
  - {M: 4096, N: 64, pattern: uniform}
  - {M: 64, N: 4096, pattern: uniform}

example:
  given: {M: 2, N: 2, signal: [[[1, 0], [2, 1]], [[3, 0], [5, -2]]]}
  expect: {spectrum: [[[11, -1], [-3, 1]], [[-5, 3], [1, -3]]]}

speed:
  timed: {M: 2048, N: 2048}
  modelled: {M: 512, N: 512}
  tiers:
    - name: pass
      ratio: 2.5
      witness: baseline.cu
      hints:
        - Direct sums are too slow at the timed size. Use an FFT where a side is a power of two.
        - Let each launch work on all rows, or on all columns, at once. In both cases, neighbouring
          threads should read neighbouring elements of a row.
    - name: shared_rows
      ratio: 0.51
      witness: shared_rows.cu
      hints:
        - A row has at most 4096 complex values, which is 32 KiB. Where could it stay for all of its
          stages?
        - Give each row a block, and do all stages in shared memory, with barriers between them. For
          the columns, transpose the matrix, use the same kernel, and transpose back.

advice:
  impulse: Only one input value was not zero, so the output shows the twiddle factors themselves.
    Check their sign and their precision.
  tone: The signal was one frequency with some noise. Is the peak at the right index?

hints:
  - Transform every row, and then every column of the result. The rows have length N, and the
    columns have length M.
  - One kernel can do both, if it takes the distance between the elements of a line. That is 1 for a
    row and N for a column.
  - Start with a direct sum for each output, and reduce k * n modulo the length as an integer. Keep
    it for sides that are not a power of two.
