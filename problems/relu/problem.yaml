format: 1
title: ReLU
signature: void solve(const float* input, float* output, int N)

sizes:
  N: [1, 2**25]
arrays:
  input: {role: in, shape: [N], range: [-1000, 1000]}
  output: {role: out, shape: [N]}
patterns: [uniform, integers, wide, negative, offset, tiny]

example:
  given: {N: 5, input: [-2, -0.5, 0, 1.5, 3]}
  expect: {output: [0, 0, 0, 1.5, 3]}

speed:
  timed: {N: 2**25}
  modelled: {N: 2**20}
  tiers:
    - {name: pass, ratio: 1.75, witness: baseline.cu}

hints:
  - Each output depends on one input. What must be stored where that input is negative?
  - One thread per element, storing fmaxf(input[i], 0.0f). The zeros have to be written too.
