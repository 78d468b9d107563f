format: 1
title: Layer normalization
signature: void solve(const float* input, const float* weight, const float* bias, float* output, int N, int C, float eps)

sizes:
  N: [1, 2**16]
  C: [1, 4096]
constraints: [N * C <= 2**25]
work: N * max(C, 128)  # a short row may still get a whole block
scalars:
  eps: {choices: [1e-5]}
arrays:
  input: {role: in, shape: [N, C], range: [-100, 100]}
  weight: {role: in, shape: [C], range: [0.1, 10], pattern: wide}
  bias: {role: in, shape: [C], range: [-10, 10], pattern: uniform}
  output: {role: out, shape: [N, C]}
patterns: [uniform, shifted, spike_first, spike_last, tiny, flat]
cases:
  - {N: 9, C: 512, pattern: shifted}
  - {N: 3, C: 1025, pattern: spike_last}
  - {N: 2, C: 4095, pattern: spike_last}
  - {N: 32, C: 100, pattern: flat}
  - {N: 32, C: 4096, pattern: flat}

example:
  given: {N: 2, C: 2, eps: 1e-5, input: [[1, 3], [4, -2]], weight: [2, 0.5], bias: [0, 1]}
  expect: {output: [[-2, 1.5], [2, 0.5]]}

speed:
  timed: {N: 2**16, C: 512}
  modelled: {N: 2**11, C: 512}
  tiers:
    - name: pass
      ratio: 1.8
      witness: baseline.cu
      hints:
        - With one thread per row, the lanes of a warp are a whole row apart. Give each row a block,
          with neighbouring threads on neighbouring columns, and compute the mean and the variance
          once per row.
    - name: warp_per_row
      ratio: 0.7
      witness: warp_per_row.cu
      hints:
        - For a row of 512, the barriers cost more than the loads. Which group of threads can add up
          without a barrier?
        - Give the row to one warp, and put several warps in a block. Add up with __shfl_xor_sync at
          offsets 16, 8, 4, 2 and 1, which gives every lane the total.
        - Sum x and x * x in one pass, and use float4 if C is a multiple of 4. If you compute the
          variance as mean(x * x) - mean * mean, clamp it at zero with fmaxf.

advice:
  shifted: The mean was not near zero. Do threads past the row's end add (0 - mean)^2 to the variance?
  spike_last: The last input was far above the rest. Do both sums reach the end of the row?
  tiny: The variance was far below eps. Is eps added inside the square root?
  flat: Each row was constant and far from zero. Rounding can then make mean(x * x) - mean * mean
    negative. If you use that formula, clamp it with fmaxf(variance, 0.0f), or use a second pass.

hints:
  - The rows are independent, so give each row a block. A row may be longer or shorter than the
    block.
  - Let thread t loop over the columns t, t + blockDim.x and so on. Reduce once for the mean, and
    once for the squared distances from the mean. Then loop a third time to write the output.
  - If both reductions use the same shared array, every thread must read the first result before the
    second reduction begins. That needs one more barrier.
