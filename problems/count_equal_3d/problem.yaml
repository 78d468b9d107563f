format: 1
title: Count equal elements in a volume
signature: void solve(const int* input, int* output, int N, int M, int K, int P)

sizes:
  N: [1, 1000]
  M: [1, 1000]
  K: [1, 1000]
constraints: [N * M * K <= 2**26]
scalars:
  P: {range: [1, 100]}
arrays:
  input: {role: in, shape: [N, M, K], range: [1, 100]}
  output: {role: out, shape: [1], starts: zero}
patterns: [few, uniform, constant, spike_first, spike_last]
cases:
  # A count of 2**24 + 1 or more, and odd, so that a float cannot hold it.
  - {N: 257, M: 255, K: 259, pattern: constant}

example:
  given: {N: 2, M: 1, K: 3, P: 5, input: [[[5, 3, 8]], [[3, 5, 5]]]}
  expect: {output: [3]}

speed:
  timed: {N: 401, M: 399, K: 403}
  modelled: {N: 12, M: 399, K: 403}
  tiers:
    - name: pass
      ratio: 2.5
      witness: baseline.cu
      hints:
        - Atomic additions to one address happen one at a time. Add up each block's values in shared
          memory, and let one thread add that total to the output.
        - Neighbouring threads must read neighbouring elements. The last index is the one that moves
          by one element.
    - name: streaming
      ratio: 0.55
      witness: vector_loads.cu
      hints:
        - How many bytes does a block read for each reduction that it makes?
        - Read the input through an int4 pointer, and let each thread count about eight such groups,
          blockDim.x apart.
        - There are N * M * K / 4 whole groups. Count the last N * M * K % 4 elements one at a time,
          in one block only.

advice:
  constant: Every element matched. Can two threads update the count at once, and is the count an
    integer?
  spike_last: The last element matched. If you load four elements at a time, who counts those that
    are left over?
  spike_first: The first element matched. Does a thread look at it?

hints:
  - Here K is a size, and P is the value to look for.
  - The volume is one run of N * M * K integers, so a 1D grid is enough. If you do use a 3D block,
    its z side may be at most 64.
  - Let each thread store 1 or 0 in shared memory, and 0 if it is past the end. Add these up, and
    let one thread add the total to the output.
