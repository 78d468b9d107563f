format: 1
title: Which thread am I?
signature: >-
  void solve(int* block_ids, int* thread_ids, int width, int height, int block_x, int block_y)

sizes:
  width: [1, 2048]
  height: [1, 2048]
scalars:
  block_x: {range: [1, 32]}
  block_y: {range: [1, 32]}
arrays:
  block_ids: {role: out, shape: [height, width]}
  thread_ids: {role: out, shape: [height, width]}
patterns: [uniform]
simulated_work: 2**18

example:
  given: {width: 3, height: 3, block_x: 2, block_y: 2}
  expect:
    block_ids: [[0, 0, 1], [0, 0, 1], [2, 2, 3]]
    thread_ids: [[0, 1, 0], [2, 3, 2], [0, 1, 0]]

hints:
  - How many columns lie to the left of a thread's block? How many lie to the left of the thread
    within its block?
  - A thread's column is blockIdx.x * blockDim.x + threadIdx.x, and its row is the same with y.
  - Round the grid up in both directions, and let threads outside the picture return. For the width,
    that is (width + block_x - 1) / block_x blocks.
  - Numbering row by row is always row * (length of a row) + column. A row has gridDim.x blocks in
    the grid, blockDim.x threads in a block, and width cells in the picture.
