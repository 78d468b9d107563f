format: 1
title: 3D subarray sum
signature: void solve(const int* input, int* output, int N, int M, int K, int S_DEP, int E_DEP, int
  S_ROW, int E_ROW, int S_COL, int E_COL)

# The bounds are sizes and not scalars, because they decide how much work there is.
sizes:
  N: [1, 500]
  M: [1, 500]
  K: [1, 500]
  S_DEP: [0, N - 1]
  E_DEP: [S_DEP, N - 1]
  S_ROW: [0, M - 1]
  E_ROW: [S_ROW, M - 1]
  S_COL: [0, K - 1]
  E_COL: [S_COL, K - 1]
constraints: [N * M * K <= 2**26]
arrays:
  input: {role: in, shape: [N, M, K], range: [1, 10]}
  output: {role: out, shape: [1], starts: zero}
patterns: [uniform, constant, ramp]
cases:
  # Whole volumes, boxes that are long in one or two directions, and sums too large for a float.
  - {N: 2, M: 3, K: 4, S_DEP: 0, E_DEP: 1, S_ROW: 0, E_ROW: 2, S_COL: 0, E_COL: 3}
  - {N: 4, M: 5, K: 6, S_DEP: 1, E_DEP: 2, S_ROW: 1, E_ROW: 3, S_COL: 1, E_COL: 4}
  - {N: 6, M: 5, K: 4, S_DEP: 1, E_DEP: 4, S_ROW: 0, E_ROW: 2, S_COL: 2, E_COL: 3}
  - {N: 5, M: 7, K: 16, S_DEP: 0, E_DEP: 3, S_ROW: 2, E_ROW: 6, S_COL: 3, E_COL: 13}
  - {N: 5, M: 7, K: 16, S_DEP: 2, E_DEP: 4, S_ROW: 0, E_ROW: 6, S_COL: 4, E_COL: 11}
  - {N: 6, M: 9, K: 10, S_DEP: 1, E_DEP: 4, S_ROW: 2, E_ROW: 7, S_COL: 0, E_COL: 9}
  - {N: 12, M: 12, K: 40, S_DEP: 1, E_DEP: 8, S_ROW: 2, E_ROW: 9, S_COL: 3, E_COL: 34}
  - {N: 12, M: 14, K: 40, S_DEP: 1, E_DEP: 9, S_ROW: 2, E_ROW: 10, S_COL: 3, E_COL: 35}
  - {N: 20, M: 40, K: 19, S_DEP: 2, E_DEP: 18, S_ROW: 5, E_ROW: 37, S_COL: 1, E_COL: 17}
  - {N: 16, M: 32, K: 64, S_DEP: 0, E_DEP: 15, S_ROW: 0, E_ROW: 31, S_COL: 0, E_COL: 63}
  - {N: 500, M: 4, K: 5, S_DEP: 1, E_DEP: 499, S_ROW: 1, E_ROW: 2, S_COL: 1, E_COL: 3}
  - {N: 4, M: 500, K: 5, S_DEP: 1, E_DEP: 2, S_ROW: 1, E_ROW: 499, S_COL: 1, E_COL: 3}
  - {N: 4, M: 5, K: 500, S_DEP: 1, E_DEP: 2, S_ROW: 1, E_ROW: 3, S_COL: 0, E_COL: 499}
  - {N: 7, M: 9, K: 300, S_DEP: 2, E_DEP: 5, S_ROW: 1, E_ROW: 7, S_COL: 10, E_COL: 266}
  - {N: 300, M: 290, K: 3, S_DEP: 5, E_DEP: 298, S_ROW: 9, E_ROW: 289, S_COL: 1, E_COL: 1}
  - {N: 500, M: 3, K: 500, S_DEP: 0, E_DEP: 499, S_ROW: 1, E_ROW: 1, S_COL: 2, E_COL: 498}
  - {N: 3, M: 500, K: 500, S_DEP: 1, E_DEP: 1, S_ROW: 0, E_ROW: 499, S_COL: 2, E_COL: 498}
  - {N: 83, M: 97, K: 101, S_DEP: 11, E_DEP: 80, S_ROW: 30, E_ROW: 96, S_COL: 17, E_COL: 90}
  - {N: 181, M: 191, K: 201, S_DEP: 0, E_DEP: 180, S_ROW: 0, E_ROW: 190, S_COL: 0, E_COL: 200}
  - {N: 220, M: 200, K: 210, S_DEP: 3, E_DEP: 217, S_ROW: 9, E_ROW: 198, S_COL: 6, E_COL: 200}

example:
  given:
    N: 2
    M: 2
    K: 3
    S_DEP: 0
    E_DEP: 1
    S_ROW: 1
    E_ROW: 1
    S_COL: 1
    E_COL: 2
    input: [[[4, 9, 1], [6, 2, 5]], [[8, 3, 7], [1, 10, 3]]]
  expect: {output: [20]}

speed:
  timed: {N: 400, M: 400, K: 400, S_DEP: 0, E_DEP: 399, S_ROW: 2, E_ROW: 397, S_COL: 3, E_COL: 394}
  modelled: {N: 12, M: 400, K: 400, S_DEP: 0, E_DEP: 11, S_ROW: 2, E_ROW: 397, S_COL: 3,
    E_COL: 394}
  tiers:
    - name: pass
      ratio: 2.5
      witness: baseline.cu
      hints:
        - Atomic additions to one address happen one at a time. Add up each block's values in shared
          memory, and let one thread add that total to the output.
        - The column must be the coordinate that changes from one thread to the next.
    - name: streaming
      ratio: 0.5
      witness: warp_per_row.cu
      hints:
        - How many instructions does a thread spend on its position and on the reduction, for each
          element that it loads?
        - Within one row of the box, the elements are consecutive. Find the start of a row once, and
          let a warp read along it.
        - Give each warp a few rows of one slice, and take the slice from blockIdx.y. Keep the sum
          in a register, and combine the block's sums once, at the end.

hints:
  - Element (i, j, k) is input[(i * M + j) * K + k]. N does not appear in an address.
  - Number the elements of the box. Take a number apart with the sides of the box, and build the
    address with the sides of the volume.
  - For a box of rows x cols in each slice, number t has column t % cols, row t / cols % rows and
    slice t / cols / rows. Add the three starts, load, and reduce as for a list.
