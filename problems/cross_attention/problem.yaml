format: 1
title: Cross-attention
signature: void solve(const float* Q, const float* K, const float* V, float* output, int M, int N, int H, int D)

sizes:
  M: [1, 4096]
  N: [1, 4096]
  H: [1, 64]
  D: [1, 256]
constraints: [M * N * H <= 2**24, M * N * H * D <= 2**31, "max(M, N) * H * D <= 2**22"]
work: M * N * H * (D + 8) + 64 * (M + N) * H
simulated_work: 1_500_000
arrays:
  Q: {role: in, shape: [M, H, D], range: [-10, 10]}
  K: {role: in, shape: [N, H, D], range: [-10, 10]}
  V: {role: in, shape: [N, H, D], range: [-10, 10]}
  output: {role: out, shape: [M, H, D]}
patterns: [uniform, offset, opposed, wide, ramp]
cases:
  - {M: 67, N: 35, H: 2, D: 256, pattern: uniform}
  - {M: 9, N: 131, H: 3, D: 128, pattern: uniform}
  - {M: 5, N: 300, H: 2, D: 64, pattern: ramp}

example:
  given:
    M: 1
    N: 3
    H: 2
    D: 1
    Q: [[[1], [0]]]
    K: [[[0], [5]], [[1], [6]], [[2], [7]]]
    V: [[[1], [2]], [[2], [4]], [[3], [9]]]
  expect: {output: [[[2.575], [5]]]}

speed:
  timed: {M: 2048, N: 512, H: 16, D: 128}
  modelled: {M: 128, N: 512, H: 2, D: 128}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - Put all the heads in one grid, and compute each score only once.
    - name: tiled
      ratio: 0.16
      witness: tiled.cu
      hints:
        - All M queries of a head read the same keys and values. Let one block take many queries.
        - Use the register tiles of flash_attention, with a pitch of H * D. Go through a wide head
          64 columns at a time, so that the tiles fit in shared memory.

advice:
  offset: The scores were in the hundreds. Is each row's maximum subtracted before expf?
  opposed: Every score was far below zero. Does your maximum start at 0, or include a padding score
    of 0?
  ramp: The scores kept changing. When the maximum rises, is everything summed so far rescaled?

hints:
  - M and N differ. For each loop and each bounds check, ask whether it counts queries or keys.
  - Head h of position i starts at (i * H + h) * D. So a head is a matrix of D columns whose rows
    are H * D apart.
  - Give each pair of a query and a head one block. Put its N scores in shared memory, take their
    softmax, and let each thread sum some columns of the output.
