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
    - name: pass
      ratio: 2.5
      witness: baseline.cu
      hints:
        - One block that moves along the array leaves most of the GPU idle. Let every block scan its
          own part at the same time, and correct the parts afterwards.
    - name: reduce_then_scan
      ratio: 0.7
      witness: reduce_then_scan.cu
      hints:
        - Count how often your solution reads and writes each element. Could the output be written
          only once?
        - First compute the blocks' totals, without writing any output, and scan those. Then scan
          each block once, with four elements per thread. __shfl_up_sync can replace most barriers.
    - name: single_pass
      ratio: 0.39
      witness: single_pass.cu
      hints:
        - The input is still read twice. Keep a large tile in registers, and let the block learn the
          total of the earlier tiles from the other blocks, in the same kernel.
        - Give each tile a 64-bit word that holds a state and a sum, and access it atomically.
          Publish the tile's own total first. Then add up the words of earlier tiles, 32 at a time,
          until one holds a whole prefix. Then publish your own whole prefix.
        - Take the tile's number from an atomic counter, so that a block waits only for blocks that
          have started. Use tiles of 8192 elements or more, so that few blocks wait.

hints:
  - Within a block, let every thread add the value 1 place to its left, then 2 places, then 4, and
    so on. In each step, all threads must read before any thread writes.
  - After that, each block needs only the total of the blocks before it. Those totals are also a
    prefix sum, of a shorter array. That array may itself need several blocks.
  - Scan each block and store its total. Scan the totals by calling the same function again. Then
    add to each block the scanned total of the block before it.
