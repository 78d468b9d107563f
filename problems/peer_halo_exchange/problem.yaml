format: 1
title: Halo exchange between two GPUs
signature: void solve(float* top, float* bottom, int rows, int cols, int steps)
gpus: 2

sizes:
  rows: [1, 256]
  cols: [1, 1024]
  steps: [1, 16]
arrays:
  top: {role: inout, shape: [rows, cols], range: [-1000, 1000]}
  bottom: {role: inout, shape: [rows, cols], range: [-1000, 1000], gpu: 1}
work: 2 * rows * cols * steps
patterns: [uniform, wide, offset]

example:
  given: {rows: 1, cols: 3, steps: 2, top: [[0, 16, 0]], bottom: [[0, 0, 32]]}
  expect: {top: [[0, 7, 0]], bottom: [[4, 0, 6]]}

counts:
  sizes: {rows: 64, cols: 256, steps: 12}
  at_most:
    host_waits: 8
    idle_gpus: 0

hints:
  - Each GPU needs a second buffer for its half, and room for one row of the other half. In each
    step, copy that row with cudaMemcpyPeerAsync, launch the kernel, and swap the two buffers.
  - A copy may start only when the other GPU has finished the step before. Record an event in each
    stream after its kernel. cudaStreamWaitEvent can wait for the event of another GPU.
  - In each step, first queue the copy, the kernel and the record on both GPUs. Only then make each
    stream wait for the other's event. After an odd number of steps, copy the results back into top
    and bottom.
