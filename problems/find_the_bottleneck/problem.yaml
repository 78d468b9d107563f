format: 1
title: Find the bottleneck
signature: void solve(const float* input, const float* gain, float* output, int rows, int cols)

sizes:
  rows: [1, 512]
  cols: [1, 2**16]
arrays:
  input: {role: in, shape: [rows, cols], range: [-100, 100]}
  gain: {role: in, shape: [rows], range: [0.5, 4], pattern: wide}
  output: {role: out, shape: [rows, cols]}
patterns: [noise, wide, negative, spike_first, spike_last, tiny]

example:
  given: {rows: 2, cols: 2, input: [[0.75, 0], [0.375, -1.2]], gain: [1, 2]}
  expect: {output: [[0.9836, 0], [0.643, -0.9893]]}

slow_starter: true
speed:
  timed: {rows: 512, cols: 2**16}
  modelled: {rows: 256, cols: 2**13}
  tiers:
    - name: pass
      ratio: 2.5
      witness: baseline.cu
      hints:
        - Run judge profile on your file, and look at each kernel's share of the time. Then compare
          the slow kernel's number of threads, and the addresses that one warp reads, with those of
          the others.
        - find_peaks has one thread for each row, so most of the GPU is idle, and its lanes read
          addresses that are a whole row apart. Give each row a block, and finish with a reduction.
    - name: fused
      ratio: 0.55
      witness: fused.cu
      hints:
        - Profile it again. No kernel stands out now. How many times is the whole signal read or
          written?
        - Computing b again from the input is cheaper than storing it and loading it. Read each row
          once to find its peak, and once more to write the output.
        - Use one kernel with a block for each row. The largest |b| comes from the largest |input|,
          so the first pass needs only a maximum. Keep several loads in flight in each thread.

advice:
  negative: Every value was negative. The peak is the largest magnitude, so use fabsf.
  spike_last: The last element was far larger than the rest. Is it part of its row's peak?

hints:
  - The starter's answers are already right. Keep a copy of it, and change one kernel at a time.
  - A row's peak must be complete before any element of that row is divided by it. Between blocks,
    only the end of a kernel makes sure of that.
