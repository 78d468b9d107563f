format: 1
title: Reversing rows in shared memory
signature: void solve(float* data, int rows, int width)
techniques: [shared_memory]

sizes:
  rows: [1, 4096]
  width: [1, 7168]
constraints: [rows * width <= 2**24]
arrays:
  data: {role: inout, shape: [rows, width], range: [-1000, 1000]}
patterns: [uniform, ramp]

example:
  given: {rows: 2, width: 3, data: [[1, 2, 3], [4, 5, 6]]}
  expect: {data: [[3, 2, 1], [6, 5, 4]]}

hints:
  - Launch one block for each row. Declare extern __shared__ float kept[], and pass its size in
    bytes as the third value between <<< and >>>.
  - A row can be longer than a block, so each thread needs a loop. The whole row must be loaded
    before any of it is written back.
  - Start each loop at threadIdx.x, and step by blockDim.x. The first loop copies element i of the
    row to kept[i]. After __syncthreads(), the second writes kept[width - 1 - i] to element i.
