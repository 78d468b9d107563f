format: 1
title: Batch normalization
signature: void solve(const float* input, const float* gamma, const float* beta, float* output, int N, int C, float eps)

sizes:
  N: [1, 2**15]
  C: [1, 1024]
untimed: [N <= 10_000]  # as on LeetGPU
scalars:
  eps: {choices: [1e-5]}
arrays:
  input: {role: in, shape: [N, C], range: [-100, 100]}
  gamma: {role: in, shape: [C], range: [0.1, 10], pattern: wide}
  beta: {role: in, shape: [C], range: [-10, 10], pattern: uniform}
  output: {role: out, shape: [N, C]}
patterns: [uniform, shifted, spike_first, spike_last, tiny, flat]
cases:
  - {N: 1025, C: 33, pattern: spike_last}
  - {N: 10_000, C: 3, pattern: spike_last}
  - {N: 100, C: 32, pattern: flat}
  - {N: 4096, C: 32, pattern: flat}

example:
  given: {N: 2, C: 3, eps: 1e-5, input: [[1, 8, 5], [3, 2, 5]], gamma: [1, 2, 3], beta: [0, 1, -1]}
  expect: {output: [[-1, 3, -1], [1, -1, -1]]}

speed:
  timed: {N: 2**15, C: 1024}
  modelled: {N: 2**10, C: 1024}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - There are at most 1024 columns. One thread per column is too few threads to keep a GPU
          busy.
        - One block per column is enough for the sums. Write the output in a separate kernel, in
          storage order, so that its accesses coalesce.
    - name: coalesced
      ratio: 0.45
      witness: row_bands.cu
      hints:
        - With one block per column, each warp reads 4 bytes from each of 32 rows. What if a warp
          took 32 neighbouring columns?
        - Also split the rows into bands. Each thread sums x and x * x over one column of one band,
          and adds both to that column's totals with atomicAdd. Clear the totals first.
        - A last kernel normalizes the elements, again with a warp along a row. If you compute the
          variance as mean(x * x) - mean * mean, clamp it at zero with fmaxf.

advice:
  shifted: The mean was not near zero. Do threads past the last row add (0 - mean)^2 to the variance?
  spike_last: The last input was far above the rest. Do both sums reach the last row?
  tiny: The variance was far below eps. Is eps added inside the square root?
  flat: Each column was constant and far from zero. Rounding can then make mean(x * x) - mean * mean
    negative. If you use that formula, clamp it with fmaxf(variance, 0.0f), or use a second pass.

hints:
  - The sums run down the columns, so the elements of one sum are C apart. Which parts of your
    layer_norm solution change?
  - Give each column j a block, whose threads loop over the rows and read input[i * C + j]. Reduce
    once for the mean, and once for the squared distances from the mean. Store both results in
    scratch arrays.
  - In a second kernel, give each element a thread. Its column is its index % C.
