format: 1
title: GEGLU
signature: void solve(const float* input, float* output, int N)

sizes:
  N: {range: [2, 40_000_000], step: 2}
untimed: [N <= 1_000_000]  # as on LeetGPU
arrays:
  input: {role: in, shape: [N], range: [-100, 100]}
  output: {role: out, shape: [N // 2]}
patterns: [uniform, wide, negative, offset, ramp, tiny]

example:
  given: {N: 4, input: [2, 10, 1, -1]}
  expect: {output: [1.683, -1.587]}

speed:
  timed: {N: 40_000_000}
  modelled: {N: 2**21}
  tiers:
    - {name: pass, ratio: 1.75, witness: baseline.cu}

hints:
  - Which half goes through the activation? It is not the same one as in SwiGLU.
  - The error function is built in as erff. GELU is 0.5f * g * (1.0f + erff(g * 0.70710678f)). The
    well-known formula with tanh is only an approximation.
