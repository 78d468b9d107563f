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
    - {name: pass, ratio: 2.5, witness: baseline.cu}
    - {name: shared_steps, ratio: 0.6, witness: shared_steps.cu, techniques: [shared_memory]}
    - {name: merge_sort, ratio: 0.18, witness: merge_sort.cu}

advice:
  integers: Many values were equal. Does each copy get a place of its own?
  negative: Every value was negative. If you compare their bits as integers, negative floats are in
    reverse order.
  offset: Every value was near 1,000,000. Is your padding larger than any input?

hints:
  - A bitonic network sorts in a fixed series of steps. Each step compares and swaps pairs, and no
    element is in two pairs. Launch one kernel for each step, because blocks cannot wait for each
    other.
  - The network needs a length that is a power of two, so pad a copy with INFINITY. Most steps pair
    elements that are close together. A block can run all of those steps on a tile in shared memory.
  - The network still makes about a hundred passes over memory. Sort tiles, then merge pairs of
    sorted runs as in the merge problem. Each pass doubles the length of the runs.
