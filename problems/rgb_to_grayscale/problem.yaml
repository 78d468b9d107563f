format: 1
title: RGB to greyscale
signature: void solve(const float* input, float* output, int width, int height)

sizes:
  width: [1, 6144]
  height: [1, 4096]
untimed: [width <= 4096, width * height <= 2**22]  # as on LeetGPU
flat_tensors: true  # as on LeetGPU
arrays:
  input: {role: in, shape: [height, width, 3], range: [0, 255]}
  output: {role: out, shape: [height, width], starts: zero}
work: width * height
patterns: [wide, uniform, integers, offset, ramp, tiny]
cases:
  - {width: 301, height: 263, pattern: wide}  # above 65,536 pixels

example:
  given: {width: 2, height: 2, input: [[[100, 0, 0], [0, 100, 0]], [[0, 0, 100], [255, 255, 255]]]}
  expect: {output: [[29.9, 58.7], [11.4, 255]]}

speed:
  timed: {width: 6144, height: 4096}
  modelled: {width: 6144, height: 128}
  tiers:
    - name: pass
      ratio: 1.75
      witness: baseline.cu
      hints:
        - How many blocks do you launch? A block runs on one multiprocessor, so a few blocks leave
          most of the GPU idle. Use blocks of about 256 threads, and let their number grow with the
          input.
        - Let neighbouring threads take neighbouring pixels of a row. In a 2D grid, take the column
          from x. Read all three colours in the same kernel, so that the cache can serve two of the
          loads.

hints:
  - The output has one float for each pixel and the input has three. Where are the three floats of
    pixel p?
  - Launch width * height threads, rounded up to whole blocks. Thread p reads input[3 * p] and the
    two floats after it, and writes output[p].
