format: 1
title: Sort
signature: void solve(float* data, int N)

sizes:
  N: [1, 2**25]
untimed: [N <= 1_000_000]  # as on LeetGPU
simulated_work: 9000
arrays:
  data: {role: inout, shape: [N], range: [-10**6, 10**6]}
patterns: [wide, integers, negative, offset, falling, ramp, constant, tiny]
cases:
  - {N: 4096, pattern: falling}
  - {N: 6145, pattern: integers}
  - {N: 8200, pattern: falling}

example:
  given: {N: 6, data: [5, -2, 8, 0.5, -2, 3]}
  expect: {data: [-2, -2, 0.5, 3, 5, 8]}

speed:
  timed: {N: 2**25}
  modelled: {N: 2**16}
  tiers:
    - name: pass
      ratio: 2.5
      witness: baseline.cu
      hints:
        - A method that takes N^2 steps, or that runs in one block, is far too slow. Use a bitonic
          network, with each step spread over the whole GPU.
        - Use blocks of about 256 threads. With very small blocks, starting a block takes longer
          than its comparisons.
    - name: shared_steps
      ratio: 0.6
      witness: shared_steps.cu
      techniques: [shared_memory]
      hints:
        - Most steps pair elements that are close together. Which steps never leave a tile of 2048
          elements?
        - A block can run all of those steps on a tile in shared memory, with a barrier after each.
          First sort each tile completely. Pad the last tile with INFINITY.
        - In each later merge, launch one kernel per step while the pairs reach across tiles. Then
          finish all the shorter strides in one launch. Give each thread a pair instead of an
          element, so that none is idle.
    - name: merge_sort
      ratio: 0.18
      witness: merge_sort.cu
      hints:
        - The network still makes more than a hundred passes over memory. How many passes does the
          merge problem need to join two sorted runs?
        - Sort tiles, then merge pairs of sorted runs as in the merge problem. Each pass doubles the
          length of the runs. It reads from one buffer and writes to another, so swap the two after
          each pass.
        - Give each block one tile of the output, and find its cuts with merge path in a small
          kernel before each pass. The last run may be short, or have no partner. If the result ends
          in the scratch buffer, copy it back.

advice:
  integers: Many values were equal. Does each copy get a place of its own?
  negative: Every value was negative. If you compare their bits as integers, negative floats are in
    reverse order.
  offset: Every value was near 1,000,000. Is your padding larger than any input?

hints:
  - A bitonic network sorts in a fixed series of steps. Each step compares and swaps pairs, and no
    element is in two pairs. Launch one kernel for each step, because blocks cannot wait for each
    other.
  - In each step, the partner of element i is i ^ mask, where ^ is exclusive or. Let only the thread
    with the lower index compare the pair, and put the smaller value at the lower index.
  - Loop over run = 1, 2, 4 and so on while run < N. For each, launch the mirrored step with mask =
    2 * run - 1. Then launch the steps with mask = run / 2, run / 4 and so on down to 1.
  - The network is made for a length that is a power of two. You can pad a copy with INFINITY. Or,
    if the smaller value always goes to the lower index, just skip each pair whose partner is past
    the end.
