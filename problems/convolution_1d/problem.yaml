format: 1
title: 1D convolution
signature: void solve(const float* input, const float* kernel, float* output, int input_size, int kernel_size)

sizes:
  input_size: [1, 1_500_000]
  kernel_size: [1, "min(input_size, 2047)"]
work: (input_size - kernel_size + 1) * kernel_size
simulated_work: 5_000_000
arrays:
  # Integers of 12 bits keep a float32 sum of 2047 products exact, but do not fit in half.
  input: {role: in, shape: [input_size], range: [-4096, 4096], integers: 4095}
  kernel: {role: in, shape: [kernel_size], range: [-4096, 4096], integers: 2}
  output: {role: out, shape: [input_size - kernel_size + 1]}
patterns: [uniform, integers, wide, ramp, spike_last, tiny]
long_pattern: integers
cases:
  # A kernel cannot be longer than the input, so cases with long kernels are listed here.
  - {input_size: 300, kernel_size: 255, pattern: integers}
  - {input_size: 256, kernel_size: 256, pattern: uniform}
  - {input_size: 600, kernel_size: 257, pattern: integers}
  - {input_size: 1100, kernel_size: 1025, pattern: integers}
  - {input_size: 2047, kernel_size: 2047, pattern: integers}
  - {input_size: 4200, kernel_size: 2047, pattern: integers}

example:
  given: {input_size: 5, kernel_size: 2, input: [1, 4, 9, 16, 25], kernel: [-1, 2]}
  expect: {output: [7, 14, 23, 34]}

speed:
  timed: {input_size: 1_500_000, kernel_size: 2047}
  modelled: {input_size: 32766, kernel_size: 2047}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - Which addresses do the 32 threads of a warp read in one step? Give neighbouring threads
          neighbouring outputs, and keep the running sum in a register.
    - name: shared_window
      ratio: 0.75
      witness: shared_window.cu
      techniques: [shared_memory]
      hints:
        - The threads of a block read nearly the same inputs, and exactly the same taps. What could
          the block load just once?
        - Copy the taps and the block's inputs to shared memory, together with the kernel_size - 1
          values after them. There are more values than threads, so copy in a loop. Use zeros past
          the end, and then a barrier.
        - Let each thread compute four outputs, blockDim.x apart. Load each tap once, and use it for
          all four.
    - name: sliding_registers
      ratio: 0.3
      witness: sliding_registers.cu
      hints:
        - output[i + 1] uses the same inputs as output[i], shifted by one tap. How many new inputs
          does a run of neighbouring outputs need for each tap?
        - Let a thread compute several neighbouring outputs from a window of registers that slides
          along the input. For each tap, it loads the tap and one new input.
        - An array stays in registers only if every index is a constant. Unroll the loop over the
          taps by the length of the run, and index the window modulo that length. An odd length,
          such as 15, avoids bank conflicts.

hints:
  - Give each output a thread, which loops over the kernel. There are input_size - kernel_size + 1
    outputs, fewer than there are inputs.
  - Thread i returns if there is no output i. Otherwise it adds up input[i + j] * kernel[j] over all
    j in a local variable, and stores that in output[i].
