format: 1
title: 3D convolution
signature: void solve(const float* input, const float* kernel, float* output, int input_depth, int
  input_rows, int input_cols, int kernel_depth, int kernel_rows, int kernel_cols)

sizes:
  input_depth: [1, 256]
  input_rows: [1, 256]
  input_cols: [1, 256]
  kernel_depth: [1, "min(input_depth, 5)"]
  kernel_rows: [1, "min(input_rows, 5)"]
  kernel_cols: [1, "min(input_cols, 5)"]
work: (input_depth - kernel_depth + 1) * (input_rows - kernel_rows + 1)
  * (input_cols - kernel_cols + 1) * kernel_depth * kernel_rows * kernel_cols
simulated_work: 3_000_000
arrays:
  # Integers of 12 bits keep a float32 sum of 125 products exact, but do not fit in half.
  input:
    role: in
    shape: [input_depth, input_rows, input_cols]
    range: [-4096, 4096]
    integers: 4095
  kernel: {role: in, shape: [kernel_depth, kernel_rows, kernel_cols], range: [-4096, 4096]}
  output:
    role: out
    shape:
      - input_depth - kernel_depth + 1
      - input_rows - kernel_rows + 1
      - input_cols - kernel_cols + 1
    starts: zero
patterns: [uniform, integers, wide, ramp, spike_last, tiny]
long_pattern: integers
cases:
  # Several tiles in every direction, under kernels of different shapes.
  - {input_depth: 6, input_rows: 7, input_cols: 9, kernel_depth: 2, kernel_rows: 3, kernel_cols: 4,
    pattern: uniform}
  - {input_depth: 21, input_rows: 14, input_cols: 39, kernel_depth: 5, kernel_rows: 5,
    kernel_cols: 5, pattern: uniform}
  - {input_depth: 20, input_rows: 20, input_cols: 36, kernel_depth: 5, kernel_rows: 5,
    kernel_cols: 5, pattern: integers}
  - {input_depth: 19, input_rows: 21, input_cols: 70, kernel_depth: 4, kernel_rows: 1,
    kernel_cols: 3, pattern: integers}
  - {input_depth: 37, input_rows: 18, input_cols: 35, kernel_depth: 1, kernel_rows: 4,
    kernel_cols: 2, pattern: integers}
  - {input_depth: 18, input_rows: 35, input_cols: 34, kernel_depth: 2, kernel_rows: 5,
    kernel_cols: 1, pattern: integers}
  - {input_depth: 34, input_rows: 34, input_cols: 34, kernel_depth: 3, kernel_rows: 3,
    kernel_cols: 3, pattern: integers}

example:
  given:
    input_depth: 3
    input_rows: 2
    input_cols: 3
    kernel_depth: 2
    kernel_rows: 1
    kernel_cols: 2
    input: [[[1, 2, 0], [4, 1, 3]], [[0, 3, 1], [2, 5, 1]], [[2, 1, 4], [1, 0, 2]]]
    kernel: [[[1, 2]], [[0, -1]]]
  expect: {output: [[[2, 1], [1, 6]], [[5, 1], [12, 5]]]}

speed:
  timed:
    input_depth: 256
    input_rows: 256
    input_cols: 256
    kernel_depth: 5
    kernel_rows: 5
    kernel_cols: 5
  modelled:
    input_depth: 36
    input_rows: 20
    input_cols: 256
    kernel_depth: 5
    kernel_rows: 5
    kernel_cols: 5
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - Let threadIdx.x choose the column, and keep the sum in a register until it is complete.
    - name: depth_in_registers
      ratio: 0.5
      witness: depth_in_registers.cu
      hints:
        - Every multiply-add takes two loads. Which outputs could share an input that a thread has
          already loaded?
        - Let a thread compute 8 outputs, one behind the other in depth. For one row and column of
          the kernel, they need only 8 + kernel_depth - 1 inputs and kernel_depth taps.
        - An array stays in registers only if its indices are constants. Make kernel_depth a
          template parameter, and choose among the five versions on the host.

hints:
  - The input, the kernel and the output each have their own numbers of rows and columns. Index each
    array with its own.
  - Element (i, j, k) of a volume is at (i * rows + j) * cols + k. The output has
    input_rows - kernel_rows + 1 rows, and likewise for its other sides.
  - Give each output a thread, with x along the columns, y along the rows and z along the depth.
    Three nested loops visit the taps.
