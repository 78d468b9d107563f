format: 1
title: Convolution on tensor cores
signature: void solve(const half* input, const half* weight, half* output, int N, int H, int W, int C, int K, int R, int stride, int padding)

sizes:
  N: [1, 64]
  H: [1, 128]
  W: [1, 128]
  C: {range: [8, 256], step: 8}
  K: {range: [2, 256], step: 2}
  R: [1, 5]
  stride: [1, 2]
  padding: ["max(0, (R - min(H, W) + 1) // 2)", R // 2]  # enough for one window to fit
constraints:
  - N * max(C, K) * (H + 1) * (W + 1) <= 2**24
  - N * C * R * R * (H + 1) * (W + 1) <= 2**26
work: N * C * (H * W + K * R * R * ((H + 2 * padding - R) // stride + 1) * ((W + 2 * padding - R) // stride + 1))
simulated_work: 3_000_000
arrays:
  input: {role: in, shape: [N, H, W, C], range: [-2, 2]}
  weight: {role: in, shape: [K, R, R, C], range: [-2, 2]}
  output:
    role: out
    shape:
      - N
      - (H + 2 * padding - R) // stride + 1
      - (W + 2 * padding - R) // stride + 1
      - K
patterns: [uniform, integers, offset, ramp]
long_pattern: integers
cases:
  - {N: 2, H: 9, W: 11, C: 24, K: 10, R: 3, stride: 1, padding: 1, pattern: integers}
  - {N: 1, H: 5, W: 6, C: 8, K: 134, R: 3, stride: 1, padding: 0, pattern: uniform}
  - {N: 3, H: 14, W: 9, C: 8, K: 6, R: 5, stride: 2, padding: 2, pattern: integers}
  - {N: 2, H: 4, W: 7, C: 72, K: 18, R: 2, stride: 1, padding: 1, pattern: ramp}
  - {N: 1, H: 5, W: 5, C: 256, K: 4, R: 5, stride: 1, padding: 0, pattern: offset}

example:
  given:
    N: 1
    H: 1
    W: 2
    C: 8
    K: 2
    R: 2
    stride: 2
    padding: 1
    input: [[[[1, 2, 0, 0, 0, 0, 0, 0], [0, 1, 0, 0, 0, 0, 0, 2]]]]
    weight:
      - [[[1, 1, 1, 1, 1, 1, 1, 1], [1, 1, 1, 1, 1, 1, 1, 1]],
         [[0, 2, 0, 0, 0, 0, 0, 1], [1, 1, 0, 0, 0, 0, 0, 0]]]
      - [[[0, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 0]],
         [[0, 0, 0, 0, 0, 0, 0, -1], [2, 0, 0, 0, 0, 0, 0, 0]]]
  expect: {output: [[[[3, 2], [4, -2]]]]}

speed:
  timed: {N: 32, H: 32, W: 32, C: 128, K: 256, R: 3, stride: 1, padding: 1}
  modelled: {N: 2, H: 4, W: 32, C: 128, K: 128, R: 3, stride: 1, padding: 1}
  tiers:
    - name: pass
      ratio: 3
      witness: baseline.cu
      hints:
        - Neighbouring threads read different filters or different pixels, so each load touches many
          cache lines. Make it worth more by loading 8 channels at once, as 16 bytes.
    - name: implicit_gemm
      ratio: 0.2
      witness: implicit_gemm.cu
      techniques: [tensor_cores]
      hints:
        - The output is a matrix with a row for each pixel and a column for each filter. The weights
          are already a K x (R * R * C) matrix. Start from your wmma kernel, with col_major
          fragments for the weights.
        - Change only how the left tile is filled. Turn the row into n, p and q, and the column into
          i, j and c. Load 8 channels from that input pixel, or store zeros if it is outside the
          image.
    - name: pipelined
      ratio: 0.028
      witness: pipelined.cu
      techniques: [tensor_cores]
      hints:
        - Use the main loop of gemm_bf16, with 64 x 64 sums for each warp and three stages of
          cp.async.
        - Give cp.async a source size of 0 for a tap on the padding. It then writes zeros.
        - A thread copies the same pixels' windows in every step. Before the loop, compute the index
          of each window's corner, and a bit mask of its rows and columns that are inside the image.

advice:
  offset: Every product was positive, so the sums grew large. Are they kept in float?

hints:
  - The channel is the last index of every array. Pixel (n, h, w) starts at ((n * H + h) * W + w) *
    C.
  - Give each output a thread. Skip the taps that fall outside the image. Test the row and the
    column separately.
  - Convert with __half2float, sum in a float, and round to half once at the end.
