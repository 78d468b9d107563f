format: 1
title: Top k
signature: void solve(const float* input, float* output, int N, int k)

sizes:
  N: [1, 2**25]
  k: [1, "min(N, 1024)"]
work: N
simulated_work: 9000
arrays:
  input: {role: in, shape: [N], range: [-10**6, 10**6]}
  output: {role: out, shape: [k]}
patterns: [wide, integers, negative, falling, ramp, constant, spike_last, tiny]
cases:
  - {N: 1024, k: 1024, pattern: wide}
  - {N: 4100, k: 1000, pattern: integers}
  - {N: 4100, k: 100, pattern: negative}
  - {N: 4100, k: 300, pattern: ramp}
  - {N: 8200, k: 1024, pattern: falling}

example:
  given: {N: 6, k: 3, input: [4, -1, 9, 2.5, 9, 0]}
  expect: {output: [9, 9, 4]}

speed:
  timed: {N: 2**25, k: 100}
  modelled: {N: 2**16, k: 100}
  tiers:
    - name: pass
      ratio: 2.5
      witness: baseline.cu
      hints:
        - Spread each step of the sort over the whole GPU, in blocks of about 256 threads. With very
          small blocks, starting a block takes longer than its comparisons.
    - name: tournament
      ratio: 0.15
      witness: tournament.cu
      hints:
        - Only the k largest of a tile can be among the k largest of all. How much of the input is
          left if each tile keeps only those?
        - Sort tiles in shared memory, keep k of each, and repeat on those until one tile is left.
          Use tiles of 2048, so that a round also discards values when k is 1024. Pad the last tile
          with -INFINITY.
    - name: radix_select
      ratio: 0.022
      witness: radix_select.cu
      hints:
        - Find the kth largest value without sorting. A histogram of the top 8 bits gives its first
          byte, and three more histograms give the other bytes.
        - Make a key from __float_as_uint. For a negative float, flip all the bits. For any other,
          set the top bit. In each pass, count in shared memory only the keys that begin with the
          bytes found so far. Keep track of how many keys are above them.
        - Then collect the values above the kth with an atomic counter, and sort only those, in one
          block. Fill the remaining places with copies of the kth value.

advice:
  integers: Many values were equal. A value that occurs twice takes two places, but only k are kept.
  negative: Every value was negative. Is your padding larger than them, or does a maximum start at
    0?
  falling: The largest values were next to each other. Does your code work when all k come from one
    thread or block?
  ramp: The largest values were next to each other, at the end. Does your code work when all k come
    from one thread or block?

hints:
  - Which earlier problem would put the k largest values at the front? Remember that the input must
    stay unchanged.
  - Copy the input to scratch space. Sort the copy in descending order with the bitonic network from
    sort, and copy its first k elements to the output. If you pad the copy, use -INFINITY.
