format: 1
title: 2D subarray sum
signature: void solve(const int* input, int* output, int N, int M, int S_ROW, int E_ROW, int S_COL,
  int E_COL)

# The bounds are sizes and not scalars, because they decide how much work there is.
sizes:
  N: [1, 10_000]
  M: [1, 10_000]
  S_ROW: [0, N - 1]
  E_ROW: [S_ROW, N - 1]
  S_COL: [0, M - 1]
  E_COL: [S_COL, M - 1]
constraints: [N * M <= 2**26]
arrays:
  input: {role: in, shape: [N, M], range: [1, 10]}
  output: {role: out, shape: [1], starts: zero}
patterns: [uniform, constant, ramp]
cases:
  # Whole matrices, single rows and columns, every alignment, and sums that a float cannot hold.
  - {N: 3, M: 5, S_ROW: 0, E_ROW: 2, S_COL: 0, E_COL: 4}
  - {N: 5, M: 4, S_ROW: 1, E_ROW: 3, S_COL: 1, E_COL: 2}
  - {N: 6, M: 9, S_ROW: 0, E_ROW: 4, S_COL: 2, E_COL: 8}
  - {N: 9, M: 16, S_ROW: 2, E_ROW: 8, S_COL: 3, E_COL: 13}
  - {N: 9, M: 16, S_ROW: 1, E_ROW: 6, S_COL: 4, E_COL: 11}
  - {N: 12, M: 30, S_ROW: 3, E_ROW: 9, S_COL: 0, E_COL: 29}
  - {N: 40, M: 70, S_ROW: 4, E_ROW: 35, S_COL: 5, E_COL: 36}
  - {N: 40, M: 70, S_ROW: 4, E_ROW: 36, S_COL: 5, E_COL: 37}
  - {N: 70, M: 40, S_ROW: 1, E_ROW: 66, S_COL: 6, E_COL: 22}
  - {N: 50, M: 300, S_ROW: 9, E_ROW: 41, S_COL: 10, E_COL: 266}
  - {N: 300, M: 50, S_ROW: 10, E_ROW: 266, S_COL: 9, E_COL: 41}
  - {N: 64, M: 256, S_ROW: 0, E_ROW: 63, S_COL: 0, E_COL: 255}
  - {N: 20, M: 1100, S_ROW: 2, E_ROW: 18, S_COL: 30, E_COL: 1060}
  - {N: 1100, M: 20, S_ROW: 30, E_ROW: 1060, S_COL: 2, E_COL: 18}
  - {N: 3, M: 10000, S_ROW: 1, E_ROW: 1, S_COL: 7, E_COL: 9999}
  - {N: 10000, M: 3, S_ROW: 7, E_ROW: 9999, S_COL: 1, E_COL: 1}
  - {N: 10000, M: 40, S_ROW: 0, E_ROW: 9999, S_COL: 3, E_COL: 38}
  - {N: 40, M: 10000, S_ROW: 3, E_ROW: 38, S_COL: 0, E_COL: 9999}
  - {N: 700, M: 901, S_ROW: 150, E_ROW: 688, S_COL: 301, E_COL: 899}
  - {N: 2500, M: 2601, S_ROW: 0, E_ROW: 2499, S_COL: 0, E_COL: 2600}
  - {N: 3000, M: 2800, S_ROW: 101, E_ROW: 2990, S_COL: 33, E_COL: 2750}

example:
  given:
    N: 3
    M: 4
    S_ROW: 1
    E_ROW: 2
    S_COL: 1
    E_COL: 3
    input: [[5, 1, 8, 2], [9, 3, 4, 1], [6, 2, 7, 10]]
  expect: {output: [27]}

speed:
  timed: {N: 8192, M: 8192, S_ROW: 2, E_ROW: 8190, S_COL: 3, E_COL: 8188}
  modelled: {N: 256, M: 8192, S_ROW: 2, E_ROW: 254, S_COL: 3, E_COL: 8188}
  tiers:
    - name: pass
      ratio: 2.5
      witness: baseline.cu
      hints:
        - Atomic additions to one address happen one at a time. Add up each block's values in shared
          memory, and let one thread add that total to the output.
        - Let threadIdx.x run along a row, so that a warp loads neighbouring elements.
    - name: streaming
      ratio: 0.55
      witness: column_strips.cu
      hints:
        - Each thread needs many elements, and a warp must still read along a row. In which
          direction can a thread move?
        - Give a block 256 columns and 32 rows. Each thread keeps its column and steps down by M
          elements at a time. Combine the threads' sums once, at the end.

hints:
  - The rectangle has E_ROW - S_ROW + 1 rows and E_COL - S_COL + 1 columns. How far apart are two of
    its rows in memory?
  - Element (r, c) of the rectangle is input[(S_ROW + r) * M + S_COL + c]. The rectangle's own width
    appears only in the bounds check.
  - Launch a 2D grid over the rectangle. Add up each block's values in shared memory, with 0 for a
    thread outside, and let one thread add that total to the output.
