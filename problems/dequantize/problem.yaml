format: 1
title: Weight dequantization
signature: void solve(const float* X, const float* S, float* Y, int M, int N, int TILE_SIZE)

sizes:
  M: [1, 8192]
  N: [1, 8192]
  halvings: [0, 3]  # of the largest tile, which makes TILE_SIZE a power of two
  TILE_SIZE: [128 // 2**halvings, 128 // 2**halvings]
arrays:
  X: {role: in, shape: [M, N], range: [-128, 128]}
  S:
    role: in
    shape: [(M + TILE_SIZE - 1) // TILE_SIZE, (N + TILE_SIZE - 1) // TILE_SIZE]
    range: [-8, 8]
  Y: {role: out, shape: [M, N], starts: zero}
patterns: [uniform, wide, ramp, tiny]
cases:
  # Most generated cases have tiles of 16.
  - {M: 33, N: 70, halvings: 2, TILE_SIZE: 32}
  - {M: 96, N: 64, halvings: 2, TILE_SIZE: 32}
  - {M: 70, N: 130, halvings: 1, TILE_SIZE: 64}
  - {M: 129, N: 67, halvings: 1, TILE_SIZE: 64}
  - {M: 128, N: 192, halvings: 1, TILE_SIZE: 64}
  - {M: 5, N: 7, halvings: 0, TILE_SIZE: 128}
  - {M: 130, N: 259, halvings: 0, TILE_SIZE: 128}
  - {M: 300, N: 132, halvings: 0, TILE_SIZE: 128}
  - {M: 256, N: 256, halvings: 0, TILE_SIZE: 128}

example:
  given:
    M: 1
    N: 18
    halvings: 3
    TILE_SIZE: 16
    X: [[1, 2, 3, 4, 5, 6, 7, 8, -1, -2, -3, -4, -5, -6, -7, -8, 3, -5]]
    S: [[2, 0.5]]
  expect: {Y: [[2, 4, 6, 8, 10, 12, 14, 16, -2, -4, -6, -8, -10, -12, -14, -16, 1.5, -2.5]]}

speed:
  timed: {M: 8192, N: 8192, halvings: 0, TILE_SIZE: 128}
  modelled: {M: 256, N: 4096, halvings: 0, TILE_SIZE: 128}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - Let threadIdx.x choose the column, so that a warp reads and writes neighbouring elements.
        - Read each scale directly from S. A full-size matrix of scales would double the memory
          traffic.

hints:
  - Integer division tells you which tile an element is in. How many tiles are there in one row of
    S?
  - A tile at the right edge has a scale even if it is only one column wide. So a row of S has
    (N + TILE_SIZE - 1) / TILE_SIZE elements.
  - "Give each element a thread in a 2D grid. The block's shape need not be the tile's: 128 x 128
    threads would be too many for a block."
