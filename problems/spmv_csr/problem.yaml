format: 1
title: Sparse matrix-vector product
signature: void solve(const int* row_offsets, const int* columns, const float* values,
  const float* x, float* y, int rows, int cols, int nnz)

sizes:
  rows: [1, 2**17]
  cols: [1, 2**16]
  per_row: [0, 1024]  # entries in a row on average, which ties nnz to rows
  nnz: ["max(1, rows * per_row)", rows * per_row + rows]
constraints: [rows * per_row <= 2**25, nnz <= 2**25]
arrays:
  row_offsets: {role: in, shape: [rows + 1], range: [0, nnz], pattern: uniform}
  columns: {role: in, shape: [nnz], range: [0, cols - 1], pattern: wide}
  values: {role: in, shape: [nnz], range: [-100, 100], integers: 8}
  x: {role: in, shape: [cols], range: [-100, 100], integers: 8}
  y: {role: out, shape: [rows]}
work: rows * max(per_row, 32)  # even a very short row may use a whole warp
patterns: [uniform, integers, wide, spike_first, spike_last, tiny]
long_pattern: integers

example:
  given:
    rows: 3
    cols: 4
    per_row: 1
    nnz: 4
    row_offsets: [0, 3, 3, 4]
    columns: [0, 3, 1, 2]
    values: [1, 2, 0.5, -3]
    x: [10, 20, 30, 40]
  expect: {y: [100, 0, -90]}

speed:
  timed: {rows: 2**17, cols: 2**12, per_row: 256, nnz: 2**25}
  modelled: {rows: 2**12, cols: 2**12, per_row: 256, nnz: 2**20}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - The rows are independent, so launch enough blocks to give each its own thread. Visit only
          the row's stored entries, not all its columns.
    - name: warp_per_row
      ratio: 0.6
      witness: warp_per_row.cu
      hints:
        - With one thread per row, a warp takes as long as its longest row, and its loads are
          scattered. Which threads could share a row?
        - Give each row a warp, whose lanes read the entries 32 at a time. After the loop, when all
          32 lanes have finished, add them up with __shfl_down_sync. Let lane 0 store the result.
        - A block keeps its place on the GPU until its longest row is done. Try small blocks, such
          as two warps.

advice:
  spike_first: The first row held every entry, and the rest were empty.
  spike_last: The last row held every entry, and the rest were empty.

hints:
  - Row r owns the entries from row_offsets[r] up to, but not including, row_offsets[r + 1]. What
    must be stored if there are none?
  - Give each row a thread. Start a local sum at 0, add values[e] * x[columns[e]] for each entry e
    of the row, and store the sum after the loop.
