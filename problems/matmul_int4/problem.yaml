format: 1
title: Matrix product with 4-bit weights
signature: void solve(const half* x, const uint8_t* w_q, const half* scales, half* y, int M, int N,
  int K, int group_size)

sizes:
  M: [1, 8192]
  N: [1, 8192]
  group_bits: [1, 7]  # makes group_size a power of two
  group_size: [2**group_bits, 2**group_bits]
  K: {range: [group_size, 8192], step: group_size}
constraints: [M * N * K <= 2**33, M * K + N * K + M * N <= 2**25]
work: M * N * K
simulated_work: 3_000_000
arrays:
  x: {role: in, shape: [M, K], range: [-4, 4]}
  w_q: {role: in, shape: [N, K // 2], range: [0, 255], pattern: uniform}
  scales: {role: in, shape: [N, K // group_size], range: [0, 2]}
  y: {role: out, shape: [M, N]}
patterns: [uniform, integers, offset]
long_pattern: integers
cases:
  - {M: 67, N: 70, group_bits: 1, group_size: 2, K: 134, pattern: uniform}
  - {M: 64, N: 64, group_bits: 2, group_size: 4, K: 128, pattern: integers}
  - {M: 33, N: 17, group_bits: 2, group_size: 4, K: 76, pattern: uniform}
  - {M: 70, N: 65, group_bits: 3, group_size: 8, K: 136, pattern: uniform}
  - {M: 80, N: 48, group_bits: 4, group_size: 16, K: 80, pattern: uniform}
  - {M: 128, N: 128, group_bits: 5, group_size: 32, K: 96, pattern: integers}
  - {M: 65, N: 130, group_bits: 6, group_size: 64, K: 192, pattern: uniform}
  - {M: 128, N: 64, group_bits: 7, group_size: 128, K: 256, pattern: uniform}
  - {M: 9, N: 20, group_bits: 5, group_size: 32, K: 8192, pattern: integers}

example:
  given:
    M: 1
    N: 2
    group_bits: 1
    group_size: 2
    K: 4
    x: [[1, 2, -1, 0.5]]
    w_q: [[155, 15], [120, 166]]
    scales: [[0.5, 1], [2, 0.25]]
  expect: {y: [[15, -2.75]]}

speed:
  timed: {M: 1024, N: 2048, group_bits: 7, group_size: 128, K: 2048}
  modelled: {M: 128, N: 128, group_bits: 7, group_size: 128, K: 1024}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - Give each element of y a thread. Read each byte once for both of its weights, and each
          scale once for its whole group.
    - name: shared_tiles
      ratio: 0.33
      witness: shared_tiles.cu
      hints:
        - Every row of x unpacks the same weights again. And the lanes of a warp read different rows
          of w_q, which is not coalesced.
        - Unpack and scale a tile of weights into shared memory, with neighbouring threads along K.
          Then multiply as usual.
    - name: tensor_cores
      ratio: 0.04
      witness: tensor_cores.cu
      techniques: [tensor_cores]
      hints:
        - Store the unpacked tile as half, and multiply with wmma. A tile whose rows run along K is
          a col_major matrix_b, so nothing has to be transposed.
        - The unpacking is then the limit. Load 8 weights as one word, and store them with one
          16-byte store. They share a scale if group_size is at least 8.

advice:
  offset: The values were large and positive, so the sums grew large. Are they kept in float?

hints:
  - Row n of the weights gives column n of y. So each output is the dot product of a row of x and a
    row of weights.
  - Weight k of a row is in byte k / 2. For an even k it is byte >> 4, and for an odd k it is byte
    & 15. Subtract 8 as a signed int.
  - A row of w_q has K / 2 bytes, and a row of scales has K / group_size values. Keep the sum in a
    float.
