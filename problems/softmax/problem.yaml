format: 1
title: Softmax
signature: void solve(const float* input, float* output, int N)

sizes:
  N: [1, 2**25]
untimed: [N <= 500_000]  # as on LeetGPU
arrays:
  input: {role: in, shape: [N], range: [-1000, 1000]}
  output: {role: out, shape: [N]}
patterns: [uniform, negative, offset, wide, constant, spike_first, spike_last, ramp, plateau]
long_pattern: plateau

example:
  given: {N: 3, input: [1, 2, 3]}
  expect: {output: [0.09003, 0.2447, 0.6652]}

speed:
  timed: {N: 2**25}
  modelled: {N: 2**20}
  tiers:
    - {name: pass, ratio: 2, witness: baseline.cu}
    - {name: fused, ratio: 0.65, witness: fused.cu}
    - {name: online, ratio: 0.33, witness: online.cu}

advice:
  negative: Every input was far below zero. Is the maximum subtracted, and does it start at 0?
  offset: Every input was far above zero. Is the maximum subtracted before expf?
  spike_first: One input was far above the rest. Is the maximum of all the inputs subtracted?
  spike_last: The last input was far above the rest. Does your maximum include every element?

hints:
  - expf overflows above 88 and reaches zero below -104. What can you subtract from every input
    without changing the answer?
  - Blocks cannot wait for each other inside a kernel, so launch several. Find the maximum, then
    the sum of expf(x - maximum), then divide.
  - One pass can find both. When the running maximum rises from m to m', multiply the running sum
    by expf(m - m').
