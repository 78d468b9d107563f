format: 1
title: Gaussian blur
signature: void solve(const float* input, const float* kernel, float* output, int input_rows, int input_cols, int kernel_rows, int kernel_cols)

sizes:
  input_rows: [1, 4096]
  input_cols: [1, 4096]
  kernel_rows: {range: [3, 21], step: 2}
  kernel_cols: {range: [3, 21], step: 2}
work: input_rows * input_cols * kernel_rows * kernel_cols
simulated_work: 3_000_000
flat_tensors: true  # as on LeetGPU
arrays:
  input: {role: in, shape: [input_rows, input_cols], range: [0, 255]}
  kernel: {role: in, shape: [kernel_rows, kernel_cols], range: [0, 1], pattern: uniform}
  output: {role: out, shape: [input_rows, input_cols]}
patterns: [wide, uniform, constant, spike_first, spike_last, ramp]
cases:
  - {input_rows: 90, input_cols: 67, kernel_rows: 21, kernel_cols: 21, pattern: wide}
  - {input_rows: 70, input_cols: 45, kernel_rows: 3, kernel_cols: 21, pattern: wide}
  - {input_rows: 270, input_cols: 261, kernel_rows: 5, kernel_cols: 3, pattern: wide}

example:
  given:
    input_rows: 2
    input_cols: 3
    kernel_rows: 3
    kernel_cols: 3
    input: [[16, 0, 0], [0, 0, 32]]
    kernel: [[0.0625, 0.125, 0.0625], [0.125, 0.25, 0.125], [0.0625, 0.125, 0.0625]]
  expect: {output: [[4, 4, 4], [2, 5, 8]]}

speed:
  timed: {input_rows: 3072, input_cols: 3072, kernel_rows: 11, kernel_cols: 11}
  modelled: {input_rows: 256, input_cols: 512, kernel_rows: 11, kernel_cols: 11}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - Let threadIdx.x run along a row, so that a warp reads neighbouring pixels. Keep the
          running sum in a register, and store it once.
    - name: padded_tile
      ratio: 0.55
      witness: padded_tile.cu
      hints:
        - For each multiply-add, the inner loop makes two loads and tests the edges. Which of those
          could be done once per pixel?
        - Copy a tile and its halo (the extra pixels around it) to shared memory, with zeros outside
          the image. The tile starts kernel_rows / 2 rows above and kernel_cols / 2 columns to the
          left of the block's first pixel. The loop over the taps then needs no test.
        - Let each thread compute a column of 8 outputs from a sliding window of registers, as in
          convolution_2d. Each tap then needs only one new pixel.

advice:
  constant: All the pixels were equal. Pixels outside the image count as 0, so its edges must become
    darker.

hints:
  - Centre the kernel on the thread's pixel. Tap (m, n) then applies to the pixel that is m -
    kernel_rows / 2 rows down and n - kernel_cols / 2 columns to the right. Use signed integers for
    those coordinates.
  - Test the row and the column separately. One step left of column 0 is a valid address, but it is
    the end of the row above.
  - Give each pixel a thread, which loops over all the taps. Add a product only if its row and its
    column are both inside the image. Do not divide the sum by anything.
