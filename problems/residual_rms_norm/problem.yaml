format: 1
title: Residual add and RMS normalization
signature: void solve(const float* x, const float* residual, const float* weight, float* out, int N, int C, float eps)

sizes:
  N: [1, 2**16]
  C: [1, 2**16]
constraints: [N * C <= 2**24]
work: N * max(C, 128)  # a short row may still get a whole block
scalars:
  eps: {choices: [1e-5]}
arrays:
  x: {role: in, shape: [N, C], range: [-10, 10]}
  residual: {role: in, shape: [N, C], range: [-10, 10]}
  weight: {role: in, shape: [C], range: [0.5, 1.5], pattern: wide}
  out: {role: out, shape: [N, C]}
patterns: [uniform, offset, wide, loud_end, faint, tiny]
cases:
  - {N: 3, C: 1025, pattern: loud_end}
  - {N: 2, C: 4099, pattern: loud_end}
  - {N: 2, C: 65535, pattern: loud_end}
  - {N: 2, C: 65536, pattern: loud_end}

example:
  given:
    {N: 2, C: 2, eps: 1e-5, x: [[3, 5], [-1, 4]], residual: [[-2, 2], [-1, -2]], weight: [1, 0.5]}
  expect: {out: [[0.2, 0.7], [-1, 0.5]]}

speed:
  timed: {N: 4096, C: 4096}
  modelled: {N: 256, C: 4096}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - Give each row a block, and let neighbouring threads read neighbouring elements. With one
          thread per row, every load of a warp touches 32 cache lines.
    - name: fused
      ratio: 0.7
      witness: fused.cu
      hints:
        - Count how often your kernels read or write an array of N x C floats. Three times is
          enough.
        - Do everything in one kernel, and never store x + residual in global memory.
        - With 256 threads, each thread has 16 elements of a timed row. Keep their sums in a small
          array with an unrolled loop, so that they stay in registers during the reduction.

advice:
  offset: Every input was near 10. Do you subtract the mean? Unlike layer norm, RMS norm does not.
  loud_end: The last input was far above the rest. Is its square part of your sum?
  faint: The mean square was about as large as eps. Is eps added to it, inside the square root?
  tiny: The mean square was far below eps. Is eps added to it, inside the square root?

hints:
  - The rows are independent, so give each row a block. A row may be longer or shorter than the
    block.
  - Add x and residual first, and square the sum. Reduce the squares of one row to one total, and
    give that total to every thread of the block.
  - Compute rsqrtf(total / C + eps). Then go along the row again, and multiply each x + residual by
    that number and by the weight of its column.
