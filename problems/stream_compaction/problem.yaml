format: 1
title: Stream compaction
signature: void solve(const float* A, int N, float* out)

sizes:
  N: [1, 2**25]
arrays:
  A: {role: in, shape: [N], range: [-1000, 1000]}
  out: {role: out, shape: [N], starts: zero}
patterns: [uniform, with_zeros, offset, negative, rare, nearly_all, wide, tiny]
cases:
  - {N: 70001, pattern: offset}
  - {N: 70001, pattern: rare}
  - {N: 2**24 + 2**20 + 3, pattern: nearly_all}  # more kept than a float can count

example:
  given: {N: 6, A: [4, -1, 0, 2.5, -3, 1]}
  expect: {out: [4, 2.5, 1, 0, 0, 0]}

speed:
  timed: {N: 2**25}
  modelled: {N: 2**20}
  tiers:
    - name: pass
      ratio: 2.5
      witness: baseline.cu
      hints:
        - All three steps must use the whole GPU, the scan too. Let each block scan its own marks.
          Then scan the blocks' totals, and add them back.
    - name: ballots
      ratio: 0.5
      witness: ballots.cu
      hints:
        - The array of marks is as large as the input. How often do you read or write it? You do not
          have to store the marks in memory.
        - Give each warp a tile of several hundred elements. One kernel counts the kept elements of
          each tile. Scan only those counts. A last kernel reads the tile again, and writes from the
          tile's first index onwards.
        - __ballot_sync collects a warp's 32 marks in one word. __popc(word & ((1u << lane) - 1))
          gives that lane's rank, and __popc(word) says how far to advance. Load the whole tile into
          registers before the first vote.

advice:
  with_zeros: Some inputs were zero, which is not positive.
  offset: Every input was kept. Is there room for that in your counts and buffers?
  negative: No input was kept, so out must stay all zeros.
  tiny: The inputs were around 1e-6. Compare with zero itself, not with an epsilon.

hints:
  - A kept element's output index is the number of kept elements before it. One atomic counter would
    also give each element an index, but not in the original order.
  - Write a mark for each element, 1 if it is positive and 0 if not. The prefix sum of the marks
    gives every output index. Use ints, because a float cannot count every number above 2^24.
  - Scan the marks as in prefix_sum. With an inclusive scan, a positive A[i] goes to out[counts[i] -
    1]. The other threads write nothing.
