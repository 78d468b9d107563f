format: 1
title: Fix the deadlock
signature: void solve(const int* input, int* largest, int* positives, int N)

sizes:
  N: [1, 2**22]
arrays:
  input: {role: in, shape: [N], range: [-1000, 1000]}
  largest: {role: out, shape: [(N + 255) // 256]}
  positives: {role: out, shape: [(N + 255) // 256]}
patterns: [uniform, integers, negative, offset, ramp]
simulate_first: true  # the starter can hang a GPU

example:
  given: {N: 6, input: [4, -7, 0, 9, -1, 2]}
  expect: {largest: [9], positives: [3]}

advice:
  negative: Every value was negative. What do the threads past the end of the input supply?

hints:
  - Submit the file as it is. The report names a thread that waits, the line where it waits, and
    where the thread that it waits for is.
  - Find each call that waits for other threads. Which threads does it wait for, and do all of them
    reach it?
  - Move both calls out of their if statements. Let every lane call __ballot_sync, with the
    condition as its vote. In the tree, keep only the maximum inside the if.
