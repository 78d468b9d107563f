format: 1
title: Row sums
signature: void solve(const float* input, float* output, int rows, int cols)

sizes:
  rows: [1, 16384]
  cols: [1, 65536]
constraints: [rows * cols <= 2**26]
arrays:
  # A row of these integers adds up exactly, however many rows there are.
  input: {role: in, shape: [rows, cols], range: [-1000, 1000], integers: 8}
  output: {role: out, shape: [rows]}
work: rows * max(cols, 128)  # even a very short row may use a whole block
patterns: [uniform, integers, wide, negative, spike_last, ramp, tiny]
long_pattern: integers

example:
  given: {rows: 2, cols: 3, input: [[1, 2, 3], [10, -20, 0.5]]}
  expect: {output: [6, -9.5]}

speed:
  timed: {rows: 8192, cols: 8192}
  modelled: {rows: 128, cols: 8192}
  tiers:
    - name: pass
      ratio: 2.5
      witness: baseline.cu
      hints:
        - Put many threads on each row, with threadIdx.x along the row so that the loads coalesce.
          Combine their values within the block, and use one atomic per block.
    - name: block_per_row
      ratio: 0.45
      witness: block_per_row.cu
      hints:
        - How many trees and atomics does one row of 8,192 elements cost you? How many does it need?
        - With thousands of rows, one block per row gives enough parallel work. Its threads loop
          along the row, blockDim.x apart. Then each row needs only one reduction, no atomic, and no
          clearing.

advice:
  spike_last: The last element of the last row was far larger than the rest. Is it part of the sum?

hints:
  - Use a 2D grid, where y chooses the row and x chooses a part of it. What must happen before
    several blocks can add to the same output?
  - Clear the output with cudaMemset. Each block sums its part of the row as a tree, and adds the
    total to output[blockIdx.y] atomically.
  - A thread whose column is past the end of the row must add zero. Compare the column with cols, or
    you will read the start of the next row.
