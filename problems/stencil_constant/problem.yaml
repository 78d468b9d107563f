format: 1
title: A stencil with constant weights
signature: void solve(const float* input, const float* weights, float* output, int N, int radius)
techniques: [constant_memory]

sizes:
  N: [1, 2**22]
  radius: [1, 16]
arrays:
  input: {role: in, shape: [N], range: [-100, 100]}
  weights: {role: in, shape: [2 * radius + 1], range: [-4, 4], memory: host}
  output: {role: out, shape: [N]}
work: N * (1 + radius // 2)
patterns: [uniform, integers, wide, spike_first, spike_last]

example:
  given: {N: 4, radius: 1, input: [1, 2, 3, 4], weights: [1, 0, -2]}
  expect: {output: [-4, -5, -6, 3]}

hints:
  - Declare a __constant__ array for the largest radius, and fill it with cudaMemcpyToSymbol on
    every call. Copy only 2 * radius + 1 floats, and give the size in bytes.
  - Give each output a thread. For k from 0 to 2 * radius, add weight k times the input at i -
    radius + k. Skip the indices below 0 and those from N on.
  - If you use a tile, a block's outputs need radius extra inputs on each side. Load them into
    shared memory with the block's own inputs. Use zeros only beyond the ends of the array. Then
    wait at a barrier.
