format: 1
title: Reduction
signature: void solve(const float* input, float* output, int N)

sizes:
  N: [1, 2**26]
arrays:
  input: {role: in, shape: [N], range: [-1000, 1000]}
  output: {role: out, shape: [1], starts: zero}
long_pattern: integers

example:
  given: {N: 5, input: [1, 2, 3, 4, -2.5]}
  expect: {output: [7.5]}

speed:
  timed: {N: 2**26}
  modelled: {N: 2**21}
  tiers:
    - {name: pass, ratio: 2.5, witness: baseline.cu}
    - {name: add_on_load, ratio: 0.65, witness: add_on_load.cu}
    - {name: streaming, ratio: 0.26, witness: streaming.cu}

advice:
  spike_last: The last element was far larger than the rest. Is it part of your sum?

hints:
  - Threads that all add to one address must wait for each other. Could each block first add up its
    own part?
  - Load one value per thread into shared memory. Then add pairs of values, halving the number of
    active threads at each step, with a barrier between steps. One thread adds the block's total to
    the output with atomicAdd.
  - The tree of additions costs more than the loads. First let each thread add up many elements in a
    register, loading four at a time. Then add up each warp with __shfl_down_sync.
