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
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - Give each element its own thread, so that the number of blocks grows with the matrix. Use
          blocks of at least 128 threads, such as 32 x 8. A tiny block leaves most of its warp idle.
    - name: tiled
      ratio: 0.45
      witness: tiled.cu
      techniques: [shared_memory]
      hints:
        - In a plain kernel, either the loads or the stores of a warp are scattered. Where could a
          block keep its elements, so that it can write them in another order?
        - Read a 32 x 32 tile by rows into shared memory, call __syncthreads(), and also write it
          out by rows. In both halves, threadIdx.x must run along a row of global memory.
        - The tile that starts at (top, left) in the input starts at (left, top) in the output.
          Store into tile[y][x], and read back tile[x][y]. Check the bounds separately for the load
          and the store, and let every thread reach the barrier.
    - name: conflict_free
      ratio: 0.25
      witness: conflict_free.cu
      techniques: [shared_memory]
      hints:
        - A whole column of a 32 x 32 tile is in one bank of shared memory. Make each row 33 floats
          long.
        - Keep more loads in progress. Use fewer rows of threads than the tile has, so that each
          thread moves several elements in an unrolled loop.
        - Try a tile of 64 x 64, with rows of 65 floats and a block of 64 x 8 threads. Let
          consecutive blocks go down the input, so that together they write long runs of the output.

hints:
  - Element (r, c) is at index r * cols + c in the input. How long is a row of the output?
  - Give each element a thread, in a 2D grid. Take the column from blockIdx.x * blockDim.x +
    threadIdx.x, and the row from the same with y. The grid's x must cover cols, and its y must
    cover rows.
  - If r < rows and c < cols, copy input[r * cols + c] to output[c * rows + r].
