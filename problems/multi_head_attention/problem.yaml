format: 1
title: Multi-head attention
signature: void solve(const float* Q, const float* K, const float* V, float* output, int N, int d_model, int h)

sizes:
  N: [1, 4096]
  h: [1, 32]
  d_model: {range: ["max(h, 2)", "min(128 * h, 1024)"], step: h}
constraints: [h * N * N <= 2**25, N * N * d_model <= 2**32]
work: N * N * (d_model + 8 * h)
simulated_work: 4_000_000
arrays:
  Q: {role: in, shape: [N, d_model], range: [-10, 10]}
  K: {role: in, shape: [N, d_model], range: [-10, 10]}
  V: {role: in, shape: [N, d_model], range: [-10, 10]}
  output: {role: out, shape: [N, d_model]}
patterns: [uniform, offset, heads_apart, wide, ramp]
cases:
  - {N: 67, h: 2, d_model: 256, pattern: uniform}
  - {N: 131, h: 3, d_model: 99, pattern: uniform}
  - {N: 9, h: 16, d_model: 1024, pattern: uniform}
  - {N: 35, h: 4, d_model: 128, pattern: heads_apart}

example:
  given: {N: 2, d_model: 2, h: 2, Q: [[1, 0], [0, 2]], K: [[1, 0], [0, 1]], V: [[1, 2], [3, 6]]}
  expect: {output: [[1.538, 4], [2, 5.523]]}

speed:
  timed: {N: 1024, h: 16, d_model: 1024}
  modelled: {N: 512, h: 2, d_model: 128}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - The heads are independent, but there are only 16 of them, so a block per head leaves most
          of the GPU idle. Give each score and each output of every head its own thread.
    - name: tiled
      ratio: 0.35
      witness: tiled.cu
      hints:
        - The two products take nearly all the time. Tile them as in attention, with a patch of
          results in each thread's registers. What changes when a matrix is a slice?
        - Give the tiled product a pointer, a width and a pitch for each matrix. A tile that runs
          past column d_k must load zeros there, not the next head.
        - One head's output is only a few tiles. Put all the heads in one grid, as in a batched
          matrix multiplication.

advice:
  offset: The scores were in the hundreds. Is each row's maximum subtracted before expf?
  heads_apart: One head's scores were far below zero, and the next head's were far above zero. Each
    head needs its own maximum, which must not start at 0.

hints:
  - Head p of token i starts at i * d_model + p * d_k. So a head is a matrix of d_k columns whose
    rows are d_model apart. You do not need to copy it.
  - Write attention for one head, with the width and the distance between rows as separate numbers,
    and let blockIdx.z pick the head. Each head needs its own N x N scores.
  - Divide the scores by sqrtf(d_k), not by sqrtf(d_model). If the heads' scores follow one another
    in memory, the softmax kernel just sees h * N rows of N scores.
