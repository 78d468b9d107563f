format: 1
title: Ring all-reduce, on one device
signature: void solve(float* buffers, int ranks, int N, int steps)

sizes:
  ranks: [2, 8]
  N: [1, 2**20]
  steps: [1, 2 * ranks - 2]
arrays:
  buffers: {role: inout, shape: [ranks, N], range: [-1000, 1000]}
work: N * max(ranks, steps)
patterns: [uniform, integers, wide]
cases:  # every step of a ring of four, and the end of the largest
  - {ranks: 4, N: 1030, steps: 1}
  - {ranks: 4, N: 1030, steps: 2}
  - {ranks: 4, N: 1030, steps: 3}
  - {ranks: 4, N: 1030, steps: 4}
  - {ranks: 4, N: 1030, steps: 5}
  - {ranks: 4, N: 1030, steps: 6}
  - {ranks: 8, N: 4099, steps: 14}

example:
  given: {ranks: 3, N: 3, steps: 2, buffers: [[1, 2, 3], [10, 20, 30], [100, 200, 300]]}
  expect: {buffers: [[1, 222, 303], [11, 20, 333], [111, 220, 300]]}

hints:
  - Each step depends on all of the previous step, and the end of a kernel is the only barrier
    across a grid. Use one launch per step.
  - In C, % of a negative number is negative. Add a multiple of ranks first. The step can be larger
    than ranks, so add 2 * ranks.
  - Chunks can differ in length. Compute both ends from the formula, and multiply before you divide.
    The longest chunk has (N + ranks - 1) / ranks elements.
  - Give a thread to each element that a rank sends. With a dim3 grid, blockIdx.y can be the rank.
    The thread adds to the next rank's element if step < ranks - 1, and replaces it otherwise.
