format: 1
title: Jacobi stencil
signature: void solve(const float* input, float* output, int rows, int cols)

sizes:
  rows: [1, 16384]
  cols: [1, 16384]
constraints: [rows * cols <= 2**25]
arrays:
  input: {role: in, shape: [rows, cols], range: [-100, 100]}
  output: {role: out, shape: [rows, cols]}
patterns: [uniform, integers, wide, offset, ramp, tiny]

example:
  given: {rows: 3, cols: 4, input: [[0, 4, 0, 0], [1, 9, 2, 8], [0, 3, 1, 0]]}
  expect: {output: [[0, 4, 0, 0], [1, 2.5, 4.5, 8], [0, 3, 1, 0]]}

speed:
  timed: {rows: 4096, cols: 8192}
  modelled: {rows: 128, cols: 8192}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - Does a warp run along a row or down a column? Down a column, each of its loads touches 32
          sectors.
        - Give each cell a thread. Take the column from x and the row from y, in blocks such as 32 x
          8.

hints:
  - A cell is either on the border or has all four neighbours. Test which before you read any of
    them.
  - Use a 2D grid with the column in x. For the cell at i = row * cols + col, the neighbours are at
    i - cols, i + cols, i - 1 and i + 1.
  - 'Threads outside the matrix must return. A border cell must still be written: copy it from
    input.'
