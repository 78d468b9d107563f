format: 1
title: 2D convolution
signature: void solve(const float* input, const float* kernel, float* output, int input_rows, int input_cols, int kernel_rows, int kernel_cols)

sizes:
  input_rows: [1, 3072]
  input_cols: [1, 3072]
  kernel_rows: [1, "min(input_rows, 31)"]
  kernel_cols: [1, "min(input_cols, 31)"]
work: (input_rows - kernel_rows + 1) * (input_cols - kernel_cols + 1) * kernel_rows * kernel_cols
simulated_work: 3_000_000
flat_tensors: true  # as on LeetGPU
arrays:
  # Integers of 12 bits keep a float32 sum of 961 products exact, but do not fit in half.
  input: {role: in, shape: [input_rows, input_cols], range: [-4096, 4096], integers: 4095}
  kernel: {role: in, shape: [kernel_rows, kernel_cols], range: [-4096, 4096], integers: 2}
  output: {role: out, shape: [input_rows - kernel_rows + 1, input_cols - kernel_cols + 1]}
patterns: [uniform, integers, wide, ramp, spike_last, tiny]
long_pattern: integers
cases:
  # A kernel cannot be larger than the input, so cases with large kernels are listed here.
  - {input_rows: 97, input_cols: 66, kernel_rows: 31, kernel_cols: 31, pattern: integers}
  - {input_rows: 70, input_cols: 45, kernel_rows: 30, kernel_cols: 2, pattern: integers}
  - {input_rows: 45, input_cols: 70, kernel_rows: 1, kernel_cols: 31, pattern: integers}
  - {input_rows: 78, input_cols: 78, kernel_rows: 15, kernel_cols: 15, pattern: uniform}
  - {input_rows: 270, input_cols: 261, kernel_rows: 3, kernel_cols: 4, pattern: integers}

example:
  given:
    input_rows: 3
    input_cols: 4
    kernel_rows: 2
    kernel_cols: 2
    input: [[1, 2, 0, 3], [4, 1, 5, 2], [0, 3, 1, 1]]
    kernel: [[1, 2], [0, -1]]
  expect: {output: [[4, -3, 4], [3, 10, 8]]}

speed:
  timed: {input_rows: 3072, input_cols: 3072, kernel_rows: 15, kernel_cols: 15}
  modelled: {input_rows: 270, input_cols: 526, kernel_rows: 15, kernel_cols: 15}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - Let threadIdx.x run along a row, so that a warp reads neighbouring inputs. Keep the
          running sum in a register, and store it once.
    - name: sliding_registers
      ratio: 0.55
      witness: sliding_registers.cu
      hints:
        - Each multiply-add needs two loads. Which loads do an output and the output below it have
          in common?
        - A block's outputs need a tile of the input that is kernel_rows - 1 taller and
          kernel_cols - 1 wider. It has more elements than the block has threads, so load it into
          shared memory in a loop. Copy the taps there too.
        - Let a thread compute a column of 8 outputs. As it goes down a column of the kernel, each
          tap needs only one new input. The other seven are already in registers. Unroll that loop
          up to the largest kernel, so that every index into the window is a constant.

hints:
  - Give each output a thread. The input, the kernel and the output have three different widths.
    Index each array with its own width.
  - Thread (i, j) returns if it is outside the output. Otherwise it adds up input[(i + m) *
    input_cols + j + n] * kernel[m * kernel_cols + n] over all m and n. The output's width is
    input_cols - kernel_cols + 1.
