format: 1
title: Attention with linear biases
signature: void solve(const float* Q, const float* K, const float* V, float* output, int M, int N, int d, float alpha)

sizes:
  M: [1, 2048]
  N: [1, 2048]
  d: [1, 1024]
constraints: [M * N * d <= 2**31]
scalars:
  alpha: {range: [-1, 1]}
work: M * N * (d + 8)
simulated_work: 1_500_000
arrays:
  Q: {role: in, shape: [M, d], range: [-10, 10]}
  K: {role: in, shape: [N, d], range: [-10, 10]}
  V: {role: in, shape: [N, d], range: [-10, 10]}
  output: {role: out, shape: [M, d]}
patterns: [uniform, gentle_slope, steep_slope, offset, opposed, wide]
long_pattern: gentle_slope
cases:
  - {M: 67, N: 131, d: 136, pattern: uniform}
  - {M: 3, N: 70, d: 1024, pattern: gentle_slope}
  - {M: 700, N: 5, d: 4, pattern: steep_slope}
  - {M: 5, N: 2048, d: 4, pattern: steep_slope}

example:
  given: {M: 2, N: 3, d: 1, alpha: 1, Q: [[0], [1]], K: [[0], [1], [2]], V: [[1], [2], [4]]}
  expect: {output: [[1.515], [2.333]]}

speed:
  timed: {M: 2048, N: 2048, d: 512}
  modelled: {M: 64, N: 1024, d: 512}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - Compute each score once, and give each query at least a warp. With one thread for each
          query, most of the GPU is idle.
    - name: tiled
      ratio: 0.18
      witness: tiled.cu
      hints:
        - The two matrix products take nearly all the time. How often is each row of K loaded?
        - Keep the scores in an M x N scratch matrix, and tile both products as in attention. Add
          the bias when a thread stores its patch of scores.

advice:
  gentle_slope: The slope was small, so every key had some weight. Does a loop stop before the last
    key?
  steep_slope: The slope was 1 or -1, so the biases were far from zero. Is the row's maximum taken
    after the bias is added?
  offset: The scores were in the hundreds. Is each row's maximum subtracted before expf?
  opposed: Every score was far below zero. Does your maximum start at 0, or include a padding score
    of 0?

hints:
  - This is attention with one more term in each score. Divide the dot product by sqrt(d) first, and
    then add alpha * (i - j).
  - The difference i - j can be negative. threadIdx and blockIdx are unsigned, so store i and j in
    int variables before you subtract.
  - Give each query a block. Put its N scores in shared memory, take their softmax, and let each
    thread sum some columns of the output. d can be larger than the block.
