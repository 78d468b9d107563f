format: 1
title: Reduction with an addition during the load
signature: void solve(const float* input, float* output, int N)

sizes:
  N: [1, 2**25]
arrays:
  input: {role: in, shape: [N], range: [-1000, 1000]}
  output: {role: out, shape: [1], starts: zero}
patterns: [uniform, integers, wide, constant, spike_first, spike_last]
long_pattern: integers

example:
  given: {N: 5, input: [1, 2, 3, 4, -2.5]}
  expect: {output: [7.5]}

counts:
  sizes: {N: 2**22}
  at_most:
    divergent_branches: N // 8
    bank_conflicts: N // 64
    threads: N * 5 // 8

speed:
  timed: {N: 2**25}
  modelled: {N: 2**20}
  tiers:
    - name: pass
      ratio: 4
      witness: baseline.cu
      hints:
        - Keep the plan of the starter. Many blocks each add up a part of the input, and only one
          thread of each block adds to the output.

advice:
  spike_last: The last element was far larger than the rest. Is it part of your sum?

hints:
  - In the first step of the tree, what do threads 128 to 255 do? What did they do before it?
  - Let a block cover 2 * BLOCK elements. Each thread loads two of them, and stores their sum in
    shared memory. Then the grid needs half as many blocks.
  - Thread t of block b loads the elements at 2 * BLOCK * b + t and BLOCK places later. Check each
    of the two indices against N.
