format: 1
title: Timing with events
signature: >-
  float solve(const float* A, const float* B, float* C, int N, int repeats, cudaStream_t stream)
harness: harness.py

sizes:
  N: [1, 2**20]
  repeats: [1, 8]
arrays:
  A: {role: in, shape: [N], range: [-1000, 1000]}
  B: {role: in, shape: [N], range: [-1000, 1000]}
  C: {role: out, shape: [N]}
work: N * (repeats + 1)
patterns: [uniform, wide]

example:
  given: {N: 3, repeats: 4, A: [1, 2, 3], B: [10, 20, 30]}
  expect: {C: [11, 22, 33]}

hints:
  - A launch returns before its kernel has run. So what does the starter's clock measure?
  - Create two events with cudaEventCreate. Record one before the timed launches and one after them,
    both in stream. cudaEventElapsedTime gives the milliseconds between them.
  - The order is a warm-up launch, the first record, the timed launches, the second record, and
    cudaEventSynchronize on the second event. Then read the time, destroy the events, and return the
    time divided by repeats.
