format: 1
title: Capture and replay
signature: cudaGraphExec_t solve(unsigned* state, unsigned* scratch, int N, int steps)
harness: harness.py

sizes:
  N: [1, 2**20]
  steps: [1, 16]
  replays: [1, 3]
arrays:
  state: {role: inout, shape: [N], range: [0, 1000000]}
work: N * steps * replays
patterns: [uniform, ramp]

example:
  given: {N: 3, steps: 1, replays: 2, state: [1, 0, 0]}
  expect: {state: [9, 1, 6]}

hints:
  - Between cudaStreamBeginCapture and cudaStreamEndCapture, work put in that stream becomes a
    graph. cudaGraphInstantiateWithFlags makes the graph launchable.
  - A graph keeps the pointers that it was captured with. Which buffer holds the result after an odd
    number of steps? Which buffer does the next replay read?
  - Create a stream and capture one launch per step in it, swapping the two pointers each time. If
    steps is odd, also capture a cudaMemcpyAsync from scratch to state. After you instantiate,
    destroy the stream and the cudaGraph_t.
