format: 1
title: Linear recurrence
signature: void solve(const float* a, const float* x, float* h, int B, int L)

sizes:
  B: [1, 256]
  L: [1, 2**16]
work: B * max(L, 256)  # a short row may still get a whole block
arrays:
  a: {role: in, shape: [B, L], range: [0, 1]}
  x: {role: in, shape: [B, L], range: [-4, 4]}
  h: {role: out, shape: [B, L]}
patterns: [uniform, running_sum, slow_decay, tiny]
long_pattern: running_sum
cases:
  - {B: 3, L: 1025, pattern: slow_decay}
  - {B: 3, L: 8196, pattern: slow_decay}
  - {B: 2, L: 65535, pattern: slow_decay}
  - {B: 2, L: 65536, pattern: uniform}

example:
  given: {B: 2, L: 3, a: [[0.5, 0.5, 0.25], [1, 0, 1]], x: [[4, 2, -3], [3, 1, 2]]}
  expect: {h: [[4, 4, -2], [3, 1, 3]]}

speed:
  timed: {B: 256, L: 2**16}
  modelled: {B: 256, L: 2**13}
  pattern: slow_decay
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - The rows are independent, so give each its own thread. Keep h in a register, and use one
          launch for all the steps.
    - name: chunks
      ratio: 0.22
      witness: chunks.cu
      hints:
        - Suppose that a run of steps starts from an unknown h. Its result is still factor * h +
          offset, and you can find both numbers without knowing h.
        - Give each row a block and each thread a run. Find every run's factor and offset, chain
          them to get the h before each run, and then go through the runs again to write.
    - name: shuffle_scan
      ratio: 0.013
      witness: shuffle_scan.cu
      hints:
        - If each thread has a long run, how far apart are the addresses that a warp reads at once?
        - Move along the row in tiles, with only four neighbouring steps for each thread. Carry the
          last h of one tile into the next.
        - Within a tile, scan the pairs (factor, offset) with __shfl_up_sync, as in prefix_sum. The
          order matters, so always apply the earlier pair first.

advice:
  running_sum: Almost every a was 1, so each h depends on inputs far before it. Does the value reach
    across all your chunks, and does an a of 0 stop it?
  slow_decay: Every a was near 1, so an input matters for hundreds of steps. When h enters a chunk,
    do you multiply it by the product of that chunk's a?

hints:
  - Each step needs the one before it, but the rows do not need each other.
  - Give each row a thread. Start with h = 0, and for each t compute h = a[t] * h + x[t] and store
    it. Row b starts at index b * L.
