format: 1
title: Ordering streams with events
signature: >-
  void solve(const float* A, const float* B, float* C, int N,
  cudaStream_t makes_A, cudaStream_t makes_B, cudaStream_t consumer)
harness: harness.py

sizes:
  N: [1, 2**20]
  delayed: [0, 1]  # which producer
arrays:
  A: {role: in, shape: [N], range: [-1000, 1000]}
  B: {role: in, shape: [N], range: [-1000, 1000]}
  C: {role: out, shape: [N]}
patterns: [uniform, wide]

example:
  given: {N: 3, delayed: 0, A: [1, 2, 3], B: [10, 20, 30]}
  expect: {C: [11, 22, 33]}

hints:
  - cudaEventRecord marks a point in a stream. cudaStreamWaitEvent makes a stream, not the host,
    wait for that point.
  - Record an event in each producer's stream, make the consumer wait for it, and then launch in the
    consumer. cudaStreamWaitEvent waits for the most recent cudaEventRecord of that event, so record
    first.
  - You may destroy an event right after you queue the wait for it. That does not cancel the wait,
    and does not make the host wait.
