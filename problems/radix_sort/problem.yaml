format: 1
title: Radix sort
signature: void solve(const unsigned int* input, unsigned int* output, int N)

sizes:
  N: [1, 2**25]
simulated_work: 9000
arrays:
  input: {role: in, shape: [N], range: [0, 2**32 - 1]}
  output: {role: out, shape: [N], starts: zero}
patterns: [wide, few_digits, one_bit, offset, ramp, constant]
cases:
  - {N: 4096, pattern: wide}
  - {N: 8200, pattern: few_digits}

example:
  given: {N: 6, input: [258, 7, 4000000000, 0, 513, 7]}
  expect: {output: [0, 7, 7, 258, 513, 4000000000]}

speed:
  timed: {N: 2**25}
  modelled: {N: 2**15}
  tiers:
    - name: pass
      ratio: 2.5
      witness: baseline.cu
      hints:
        - A scan that passes over global memory at every step does too much work. Scan within each
          block, then scan the blocks' totals, as in prefix_sum.
    - name: wide_digits
      ratio: 0.35
      witness: wide_digits.cu
      hints:
        - Take 8 bits per pass. Count each tile's digits, and store the counts ordered by digit
          first and by tile second. A scan of them tells each tile where its keys of each digit
          start.
        - Indices from atomicAdd do not keep the order. Within a warp, ballots can find the lanes
          that hold the same digit. A lane's rank is the number of such lanes below it, which __popc
          counts.
    - name: one_sweep
      ratio: 0.07
      witness: one_sweep.cu
      hints:
        - Look at the stores. Neighbouring lanes have different digits, so each one writes to a
          sector of its own. Sort the tile in shared memory first, and then write it out in that
          order.
        - Larger tiles give longer runs of each digit, and fewer counts. Try about 6000 keys.
        - Count the digits of all four passes in one kernel at the start. In each pass, let thread t
          find how many keys of digit t come before its tile by looking back, as in the top tier of
          prefix_sum.

advice:
  few_digits: Many keys had the same digit. Do they keep their order from the previous pass?
  one_bit: Each key had one bit set. Do your passes cover all 32?
  offset: The keys were near 2^32 - 1. Are they unsigned everywhere, and can you tell them from your
    padding?

hints:
  - Sort by the lowest bit, then by the next. In each pass the keys with a 0 go first, and both
    groups keep their order.
  - A prefix sum of the bits tells each key how many keys with a 1 come before it. With the total
    number of those, that gives its new index.
  - A pass cannot work in place. Move the keys back and forth between a scratch array and the
    output, so that the last pass writes to the output.
