format: 1
title: Fix the overrun
signature: void solve(const int* image, int* output, int rows, int cols)

sizes:
  rows: [1, 2048]
  cols: [1, 2048]
arrays:
  image: {role: in, shape: [rows, cols], range: [0, 255]}
  output: {role: out, shape: [rows, cols]}
patterns: [uniform, ramp]
simulated_work: 2**19

example:
  given: {rows: 2, cols: 3, image: [[1, 2, 3], [4, 5, 6]]}
  expect: {output: [[12, 16, 9], [9, 11, 6]]}

hints:
  - Submit the file as it is. The report names the line, the thread, the buffer, and how far outside
    it the access was. Fix that, and submit again.
  - There are three bugs. Check whether a size is in bytes or elements, what the last column reads
    as its neighbour, and whether the row after the last one is used.
  - pairs needs rows * cols * sizeof(int) bytes. A right neighbour exists only if col + 1 < cols. In
    add_below, a thread must also return if row equals rows.
