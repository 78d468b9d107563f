format: 1
title: Layer normalization, backward
signature: void solve(const float* grad_output, const float* input, const float* mean, const float* rstd, const float* weight, float* grad_input, float* grad_weight, float* grad_bias, int N, int C)

sizes:
  N: [1, 2**16]
  C: [1, 4096]
constraints: [N * C <= 2**24]
work: N * max(C, 128)  # a short row may still get a whole block
arrays:
  grad_output: {role: in, shape: [N, C], range: [-4, 4]}
  input: {role: in, shape: [N, C], range: [-4, 4]}
  mean: {role: in, shape: [N], range: [-4, 4]}
  rstd: {role: in, shape: [N], range: [0.25, 4]}
  weight: {role: in, shape: [C], range: [-4, 4]}
  grad_input: {role: out, shape: [N, C]}
  grad_weight: {role: out, shape: [C]}
  grad_bias: {role: out, shape: [C]}
patterns: [uniform, whole, offset, loud_end]
long_pattern: whole
cases:
  - {N: 3, C: 1025, pattern: loud_end}
  - {N: 2, C: 4095, pattern: loud_end}
  - {N: 2, C: 4096, pattern: loud_end}
  - {N: 300, C: 1024, pattern: uniform}

example:
  given:
    N: 2
    C: 4
    grad_output: [[1, 0, 0, 0], [0, 2, 0, 1]]
    input: [[1, 3, 1, 3], [-2, 2, 2, -2]]
    mean: [2, 0]
    rstd: [1, 0.5]
    weight: [2, 1, 1, 4]
  expect:
    grad_input: [[1, 0, -1, 0], [-1, 0.5, -0.5, 1]]
    grad_weight: [-1, 2, 0, -1]
    grad_bias: [1, 2, 0, 1]

speed:
  timed: {N: 2**14, C: 1024}
  modelled: {N: 2**10, C: 1024}
  pattern: uniform
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - In both reductions, let neighbouring threads take neighbouring columns. Find the two means
          once for each row, and not once for each element.
    - name: split_columns
      ratio: 0.28
      witness: split_columns.cu
      hints:
        - With one thread per column, the timed size has only 1024 threads, and each walks down
          16,384 rows.
        - Cut the rows into bands. Let each thread add up one column of one band in registers.
        - Set grad_weight and grad_bias to zero first. Each thread then adds its two sums to them,
          with one atomicAdd each.

advice:
  whole: Every value was a whole number, so the sums are exact. Does every row reach grad_weight and
    grad_bias exactly once?
  loud_end: The last gradient was far above the rest. Do your sums reach the last column and the
    last row?

hints:
  - There are two separate jobs. grad_input needs sums along each row, and the other two outputs
    need sums down each column. Start with one kernel for each.
  - For grad_input, give each row a block. Reduce g and g * xhat over the row, divide both by C, and
    go along the row again to write.
  - For the other two, give each column a thread that loops over the rows. These sums use
    grad_output itself, without the weight.
