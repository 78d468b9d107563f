format: 1
title: Shortest path in a grid
signature: void solve(const int* grid, int* result, int rows, int cols, int start_row, int
  start_col, int end_row, int end_col)

sizes:
  rows: [1, 1000]
  cols: [1, 1000]
work: rows * cols
simulated_work: 40_000
flat_tensors: true  # as on LeetGPU
arrays:
  grid: {role: in, shape: [rows, cols], range: [0, 1]}
  result: {role: out, shape: [1], starts: zero}
scalars:
  start_row: {range: [0, rows - 1]}
  start_col: {range: [0, cols - 1]}
  end_row: {range: [0, rows - 1]}
  end_col: {range: [0, cols - 1]}
patterns: [uniform, far, winding, walled_off, same_cell]
long_pattern: far
cases:
  - {rows: 41, cols: 50, pattern: winding}
  - {rows: 150, cols: 131, pattern: walled_off}
  - {rows: 601, cols: 599, pattern: open}

example:
  given:
    rows: 3
    cols: 4
    start_row: 0
    start_col: 0
    end_row: 0
    end_col: 2
    grid: [[0, 1, 0, 0], [0, 1, 1, 0], [0, 0, 0, 0]]
  expect: {result: [8]}

speed:
  timed: {rows: 500, cols: 500}
  modelled: {rows: 500, cols: 500}
  tiers:
    - name: pass
      ratio: 3
      witness: baseline.cu
      hints:
        - Visit all cells of a level in parallel. Stop as soon as the end is reached, and copy only
          a few bytes to the host after each level.
    - name: one_block
      ratio: 0.4
      witness: one_block.cu
      hints:
        - A level has only a few hundred cells. Compare that work with the cost of a launch and a
          copy.
        - Let one block run the whole search, with __syncthreads() between the levels. Keep the
          frontier's length in shared memory. Every thread must leave the loop at the same level.

advice:
  far: The end was far from the start. Does the search go on until the frontier is empty?
  winding: The only path wound through the whole grid. A path can be much longer than rows + cols.
  walled_off: The end could not be reached, so the answer is -1.
  same_cell: The start was also the end, so the answer is 0.
  open: There were no walls, and the start was in the middle. One level then held more than 1024
    cells.

hints:
  - Search level by level. Level d holds the cells that are d steps from the start, and their
    unvisited free neighbours make level d + 1.
  - Keep the current level in a list, and give each of its cells a thread. Two cells can share a
    neighbour, so claim it with atomicExch on a visited flag. Only the winner adds it to the next
    list, at a place that atomicAdd gives.
  - Use one launch for each level, and copy the new length to the host. Stop when the end is
    claimed, or when a level is empty. Check the column as well as the row, so that a step cannot
    wrap around.
