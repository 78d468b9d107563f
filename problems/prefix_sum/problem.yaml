format: 1
title: Prefix sum
signature: void solve(const float* input, float* output, int N)

sizes:
  N: [1, 2**25]
arrays:
  input: {role: in, shape: [N], range: [-1000, 1000]}
  output: {role: out, shape: [N]}
patterns: [uniform, integers, wide, spike_first, ramp, tiny]
long_pattern: integers

example:
  given: {N: 5, input: [3, 1, -2, 0.5, 4]}
  expect: {output: [3, 4, 2, 2.5, 6.5]}

speed:
  timed: {N: 2**25}
  modelled: {N: 2**20}
  tiers:
    - {name: pass, ratio: 2.5, witness: baseline.cu}
    - {name: reduce_then_scan, ratio: 0.7, witness: reduce_then_scan.cu}

hints:
  - Within a block, let every thread add the value 1 place to its left, then 2 places, then 4, and
    so on. In each step, all threads must read before any thread writes.
  - After that, each block needs only the total of the blocks before it. Those totals are also a
    prefix sum, of a shorter array. That array may itself need several blocks.
  - First compute the blocks' totals, without writing any output, and scan those. Then scan each
    block once, with four elements per thread. __shfl_up_sync can replace most barriers.
