format: 1
title: 2D max pooling
signature: void solve(const float* input, float* output, int N, int C, int H, int W, int kernel_size, int stride, int padding)

sizes:
  N: [1, 100]
  C: [1, 512]
  H: [1, 1024]
  W: [1, 1024]
  kernel_size: [1, "min(16, 2 * H, 2 * W)"]
  stride: [1, 16]
  # Enough for one window to fit, but not so much that a window holds only padding.
  padding: ["max(0, (kernel_size - min(H, W) + 1) // 2)", kernel_size // 2]
constraints:
  - N * C * H * W <= 2**25
work: N * C * (H * W + ((H + 2 * padding - kernel_size) // stride + 1) * ((W + 2 * padding - kernel_size) // stride + 1) * kernel_size**2)
flat_tensors: true  # as on LeetGPU
arrays:
  input: {role: in, shape: [N, C, H, W], range: [-1000, 1000]}
  output:
    role: out
    shape:
      - N
      - C
      - (H + 2 * padding - kernel_size) // stride + 1
      - (W + 2 * padding - kernel_size) // stride + 1
patterns: [uniform, negative, wide, ramp]
cases:
  - {N: 2, C: 3, H: 37, W: 70, kernel_size: 2, stride: 2, padding: 0, pattern: uniform}
  - {N: 2, C: 3, H: 70, W: 37, kernel_size: 3, stride: 1, padding: 1, pattern: negative}
  - {N: 1, C: 2, H: 67, W: 131, kernel_size: 3, stride: 2, padding: 1, pattern: negative}
  - {N: 1, C: 1, H: 40, W: 50, kernel_size: 16, stride: 1, padding: 8, pattern: ramp}
  - {N: 3, C: 2, H: 50, W: 41, kernel_size: 5, stride: 3, padding: 1, pattern: wide}
  - {N: 100, C: 512, H: 1, W: 2, kernel_size: 1, stride: 1, padding: 0, pattern: uniform}

example:
  given:
    N: 1
    C: 1
    H: 3
    W: 4
    kernel_size: 3
    stride: 2
    padding: 1
    input: [[[[-5, -2, 7, 1], [-4, -3, 0, 2], [6, -1, -8, 3]]]]
  expect: {output: [[[[-2, 7], [6, 3]]]]}

speed:
  timed: {N: 8, C: 64, H: 256, W: 256, kernel_size: 3, stride: 2, padding: 1}
  modelled: {N: 2, C: 8, H: 256, W: 256, kernel_size: 3, stride: 2, padding: 1}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - There are only a few hundred planes, so a thread per plane leaves most of the GPU idle.
          Give each output a thread. Let the column be the thread's index % W_out, so that
          neighbouring threads take neighbouring columns.

advice:
  negative: Every input was below zero. Does the maximum start at 0, or does padding count as 0?

hints:
  - Give each output a thread. N and C only count the planes, so treat them as one index. There are
    N * C * H_out * W_out outputs.
  - For the output with index at, the column is at % W_out, the row is at / W_out % H_out, and the
    plane is at / W_out / H_out.
  - The window of output (i, j) starts at row i * stride - padding and column j * stride - padding.
    Clip it to the plane, and start the maximum at -FLT_MAX. Do not use FLT_MIN, which is a tiny
    positive number.
