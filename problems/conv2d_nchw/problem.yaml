format: 1
title: Convolution layer
signature: void solve(const float* input, const float* weight, float* output, int N, int C, int H, int W, int K, int R, int stride, int padding)

sizes:
  N: [1, 64]
  C: [1, 256]
  H: [1, 256]
  W: [1, 256]
  K: [1, 256]
  R: [1, 7]
  stride: [1, 3]
  padding: ["max(0, (R - min(H, W) + 1) // 2)", R // 2]  # enough for one window to fit
constraints:
  - N * max(C, K) * (H + 1) * (W + 1) <= 2**24
  - N * C * R * R * (H + 1) * (W + 1) <= 2**26
work: N * C * (H * W + K * R * R * ((H + 2 * padding - R) // stride + 1) * ((W + 2 * padding - R) // stride + 1))
simulated_work: 1_500_000
arrays:
  # Integers of 12 bits keep a float32 sum exact, but do not fit in half or TF32.
  input: {role: in, shape: [N, C, H, W], range: [-4096, 4096], integers: 4095}
  weight: {role: in, shape: [K, C, R, R], range: [-2, 2], integers: 1}
  output:
    role: out
    shape:
      - N
      - K
      - (H + 2 * padding - R) // stride + 1
      - (W + 2 * padding - R) // stride + 1
patterns: [uniform, integers, ramp]
long_pattern: integers
cases:
  - {N: 2, C: 3, H: 19, W: 35, K: 5, R: 3, stride: 1, padding: 1, pattern: uniform}
  - {N: 2, C: 9, H: 9, W: 11, K: 67, R: 3, stride: 1, padding: 0, pattern: integers}
  - {N: 1, C: 3, H: 38, W: 23, K: 8, R: 7, stride: 2, padding: 3, pattern: uniform}
  - {N: 3, C: 35, H: 12, W: 9, K: 33, R: 1, stride: 1, padding: 0, pattern: integers}
  - {N: 2, C: 4, H: 10, W: 13, K: 3, R: 2, stride: 1, padding: 1, pattern: ramp}
  - {N: 2, C: 16, H: 8, W: 8, K: 64, R: 3, stride: 1, padding: 1, pattern: uniform}

example:
  given:
    N: 1
    C: 2
    H: 2
    W: 3
    K: 1
    R: 2
    stride: 2
    padding: 1
    input: [[[[1, 2, 3], [4, 5, 6]], [[1, 0, 1], [0, 1, 0]]]]
    weight: [[[[1, 2], [0, 1]], [[-1, 0], [0, 2]]]]
  expect: {output: [[[[3, 5], [8, 16]]]]}

speed:
  timed: {N: 64, C: 64, H: 32, W: 32, K: 128, R: 3, stride: 1, padding: 1}
  modelled: {N: 2, C: 64, H: 4, W: 32, K: 128, R: 3, stride: 1, padding: 1}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - Put neighbouring threads on neighbouring columns, not on different filters. A warp then
          reads neighbouring pixels and shares one weight.
    - name: im2col
      ratio: 0.32
      witness: im2col.cu
      hints:
        - All K filters read the same windows, and all the windows use the same weights. Which
          earlier problem reuses two operands in that way?
        - The weights are already a K x (C * R * R) matrix. Copy each window of the input into a
          column of a second matrix, with zeros outside the image. The output of one image is the
          product of the two matrices.
        - Multiply from tiles in shared memory, and let blockIdx.z choose the image. Let each thread
          compute several filters for one window. The product already has the layout of the output.
    - name: implicit_gemm
      ratio: 0.135
      witness: implicit_gemm.cu
      hints:
        - The second matrix is R * R times as large as the input, and you do not have to store it.
        - Write a matrix product with register tiles, such as 8 filters by 4 windows per thread.
          While you fill the shared tile, compute which pixel each element stands for, and load that
          pixel.
        - Integer division is slow, so keep it out of the main loop. Let each thread always load for
          the same window, and compute that window's corner once. Read each tap's row, column and
          offset from a small table that another kernel has filled.

hints:
  - Give each output a thread. Split its index into col, row, k and n with / and %, in that order.
    Work out rows and cols on the host.
  - Loop over c, i and j. Skip the taps that fall outside the image. Test the row and the column
    separately, with signed integers.
  - Pixel (y, x) of channel c is input[((n * C + c) * H + y) * W + x]. Its weight is weight[((k *
    C + c) * R + i) * R + j].
