format: 1
title: Continuous batching
signature: >-
  void solve(const int* arrival, const int* prompt, const int* generate, int* started,
  int* finished, int N, int max_batch, int capacity)
device_output: false

sizes:
  N: [1, 2048]
  max_batch: [1, 32]
scalars:
  capacity: {range: [128, 1024]}
arrays:
  arrival: {role: in, shape: [N], range: [0, 4 * N], ascending: true, memory: host}
  prompt: {role: in, shape: [N], range: [1, 64], memory: host}
  generate: {role: in, shape: [N], range: [1, 64], memory: host}
  started: {role: out, shape: [N], memory: host}
  finished: {role: out, shape: [N], memory: host}
patterns: [uniform, negative, offset, constant]

example:
  given:
    N: 4
    max_batch: 2
    capacity: 128
    arrival: [0, 0, 1, 1]
    prompt: [60, 10, 64, 5]
    generate: [5, 2, 3, 1]
  expect: {started: [0, 0, 5, 5], finished: [4, 1, 7, 5]}

advice:
  offset: Every request was long. When you admit a request, do you reserve room for all the tokens
    that it will generate?

hints:
  - Simulate one step at a time. Keep a list of the running requests, the number of tokens reserved
    for them, and the index of the first waiting request.
  - In each step, first remove the requests that finished in an earlier step. Then admit from the
    front of the queue, and stop at the first request that does not fit.
  - A request that is admitted in step s generates its first token in that same step, so finished is
    s + generate - 1. It holds prompt + generate tokens from step s to that last step. A sum that
    equals capacity still fits.
