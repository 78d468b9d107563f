format: 1
title: Matrix-vector product
signature: void solve(const float* A, const float* x, float* y, int M, int N)

sizes:
  M: [1, 16384]
  N: [1, 65536]
constraints: [M * N <= 2**26]
arrays:
  # A row's products of these integers add up exactly: 8 * 8 * 65536 is below 2**24.
  A: {role: in, shape: [M, N], range: [-100, 100], integers: 8}
  x: {role: in, shape: [N], range: [-100, 100], integers: 8}
  y: {role: out, shape: [M]}
work: M * max(N, 128)  # even a very short row may use a whole block
patterns: [uniform, integers, wide, spike_last, ramp, tiny]
long_pattern: integers

example:
  given: {M: 2, N: 3, A: [[1, 2, 3], [0, -1, 0.5]], x: [2, 1, -1]}
  expect: {y: [1, -1.5]}

speed:
  timed: {M: 16384, N: 4096}
  modelled: {M: 512, N: 4096}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - One block runs on one multiprocessor. Launch enough blocks to give every row its own
          thread, and keep the running sum in a register.
    - name: warp_per_row
      ratio: 0.45
      witness: warp_per_row.cu
      hints:
        - With a thread for each row, how far apart are the addresses that a warp loads?
        - Give each row a warp. Lane l takes columns l, l + 32 and so on, and five __shfl_down_sync
          steps add up the lanes.
        - The row is the thread's global index divided by 32, so the grid needs 32 * M threads.
          Lanes with no column must still take part in the shuffles.

advice:
  spike_last: The last element of x was far larger than the rest. Does each row reach its last
    column?

hints:
  - Each output is the dot product of a row with x, and the rows are independent. What is the
    simplest way to divide them among threads?
  - Give each row a thread. Thread m returns if m >= M. Otherwise it adds up A[m * N + n] * x[n]
    over all n in a local variable, and stores that in y[m].
