# docs/problems.md in the judge's repository describes every key.
format: 1
title: Row max
signature: void solve(const float* input, float* output, int rows, int cols)

sizes:
  rows: [1, 4096]
  cols: [1, 4096]
arrays:
  input: {role: in, shape: [rows, cols], range: [-1000, 1000]}
  output: {role: out, shape: [rows]}

example:
  given: {rows: 2, cols: 3, input: [[1, 5, 2], [3, 0, -4]]}
  expect: {output: [5, 3]}

advice:
  negative: Every input was far below zero. What does your maximum start at?

hints:
  - Give each row to one thread.
  - Start from the row's first element, and not from zero.

libraries: [cub]
speed:
  timed: {rows: 4096, cols: 4096}
  modelled: {rows: 256, cols: 256}
  tiers:
    - {name: pass, ratio: 2, witness: baseline.cu}
    - {name: coalesced, ratio: 0.3, witness: warp_per_row.cu}
