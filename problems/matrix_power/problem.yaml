format: 1
title: Matrix power
signature: void solve(const float* input, float* output, int N, int P)

sizes:
  N: [1, 1024]
  P: [1, 20]
constraints: [N * N * N * P <= 2**32]
work: N * N * N * P
simulated_work: 5_000_000
flat_tensors: true  # as on LeetGPU
arrays:
  input: {role: in, shape: [N, N], range: [-10, 10]}
  output: {role: out, shape: [N, N], starts: zero}
patterns: [uniform, few_large, positive]
long_pattern: few_large
cases:
  - {N: 67, P: 2, pattern: uniform}
  - {N: 64, P: 4, pattern: few_large}
  - {N: 131, P: 3, pattern: uniform}
  - {N: 33, P: 7, pattern: few_large}
  - {N: 9, P: 15, pattern: positive}
  - {N: 17, P: 16, pattern: positive}

example:
  given: {N: 2, P: 5, input: [[1, 1], [1, 0]]}
  expect: {output: [[8, 5], [5, 3]]}

speed:
  timed: {N: 640, P: 16}
  modelled: {N: 128, P: 16}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - Keep the matrices on the GPU between the products, and allocate only once. Let threadIdx.x
          run along a row.
    - name: squaring
      ratio: 0.52
      witness: squaring.cu
      hints:
        - If you have the 8th power, how many more products do you need for the 16th?
        - Read the bits of P from the highest one down. For each further bit, square the result. If
          the bit is 1, also multiply by the input.
    - name: thread_tiles
      ratio: 0.18
      witness: thread_tiles.cu
      hints:
        - The number of products cannot fall any further, so make each one faster.
        - Copy tiles to shared memory, and keep a 4 x 4 patch of the result in each thread's
          registers.

hints:
  - Write a kernel for one matrix product, and launch it in a loop. What must happen when P is 1?
  - A product must not overwrite one of its factors, because other threads still read it. Allocate a
    second matrix, and let the two take turns.
  - Make sure that the last product ends in output, for an odd and for an even number of products.
