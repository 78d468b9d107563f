format: 1
title: Reverse an array
signature: void solve(float* input, int N)

sizes:
  N: [1, 2**25]
arrays:
  input: {role: inout, shape: [N], range: [-1000, 1000]}
patterns: [uniform, ramp, wide, tiny]

example:
  given: {N: 5, input: [1, 2, 3, 4, 5]}
  expect: {input: [5, 4, 3, 2, 1]}

speed:
  timed: {N: 2**25}
  modelled: {N: 2**20}
  tiers:
    - name: pass
      ratio: 1.75
      witness: baseline.cu
      hints:
        - How many blocks do you launch? A block runs on one multiprocessor, so a few blocks leave
          most of the GPU idle. Use blocks of about 256 threads, and let their number grow with the
          input.
        - Swap in place, with no temporary array. Give each thread one pair, and give neighbouring
          threads neighbouring pairs.

hints:
  - If one thread writes element i while another still has to read it, the result depends on which
    thread is first. Can one thread do both the read and the write?
  - Launch N / 2 threads. Thread i swaps element i with element N - 1 - i, and the middle of an odd
    array stays where it is.
  - Compare the index with N / 2, or some pairs are swapped twice. For N = 1 there is nothing to
    swap, and a launch with no blocks is an error.
