format: 1
title: Matrix transpose
signature: void solve(const float* input, float* output, int rows, int cols)

sizes:
  rows: [1, 8192]
  cols: [1, 8192]
arrays:
  input: {role: in, shape: [rows, cols], range: [-1000, 1000]}
  output: {role: out, shape: [cols, rows]}
patterns: [uniform, ramp, wide, tiny]

example:
  given: {rows: 2, cols: 3, input: [[1, 2, 3], [4, 5, 6]]}
  expect: {output: [[1, 4], [2, 5], [3, 6]]}

speed:
  timed: {rows: 8192, cols: 8192}
  modelled: {rows: 1024, cols: 2048}
  tiers:
    - {name: pass, ratio: 2, witness: baseline.cu}
    - {name: tiled, ratio: 0.45, witness: tiled.cu, techniques: [shared_memory]}
    - {name: conflict_free, ratio: 0.25, witness: conflict_free.cu, techniques: [shared_memory]}

hints:
  - Element (r, c) is at index r * cols + c in the input. How long is a row of the output?
  - In a plain kernel, either the loads or the stores of a warp are scattered. Read a 32 x 32 tile
    by rows into shared memory, and also write it out by rows.
  - A whole column of a 32 x 32 tile is in one bank of shared memory. Make each row 33 floats long.
