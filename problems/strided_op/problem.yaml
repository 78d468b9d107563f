format: 1
title: A framework's custom operator
signature: >-
  void solve(const float* x, int x_row_stride, int x_col_stride,
  const float* y, int y_row_stride, int y_col_stride,
  float* out, int rows, int cols, cudaStream_t stream)
harness: harness.py

sizes:
  rows: [1, 2**17]
  cols: [1, 2**17]
constraints: [rows * cols <= 2**22]
scalars:  # prepare chooses them
  x_row_stride: {range: [0, 2 * cols]}
  x_col_stride: {range: [0, 2 * rows]}
  y_row_stride: {range: [0, 2 * cols]}
  y_col_stride: {range: [0, 2 * rows]}
arrays:
  x: {role: in, shape: [2 * rows * cols], range: [-1000, 1000]}
  y: {role: in, shape: [2 * rows * cols], range: [-1000, 1000]}
  out: {role: out, shape: [rows, cols]}
patterns: [uniform, wide]

example:
  given:
    rows: 2
    cols: 2
    x: [1, 2, 3, 4, 0, 0, 0, 0]
    x_row_stride: 1
    x_col_stride: 2
    y: [10, 100, 0, 0, 0, 0, 0, 0]
    y_row_stride: 0
    y_col_stride: 1
  expect: {out: [[10, 300], [20, 400]]}

hints:
  - Give each thread one element of out, turn its index into a row and a column, and apply each
    input's own strides.
  - For index i, the row is i / cols and the column is i % cols. A 1D grid is simplest, because rows
    can be 131,072 and a grid has at most 65,535 blocks in y.
  - The stream is the fourth value between <<< and >>>, after the bytes of shared memory. Launch in
    it, and return without waiting.
