format: 1
title: Overlapping copies and kernels
signature: void solve(const float* input, float* output, int N)
harness: harness.py

sizes:
  N: [1, 2**22]
arrays:
  input: {role: in, shape: [N], range: [-1000, 1000], memory: pinned}
  output: {role: out, shape: [N], memory: pinned}
patterns: [uniform, wide]

example:
  given: {N: 3, input: [1, -2, 3]}
  expect: {output: [1, 4, 9]}

speed:
  timed: {N: 2**22}
  modelled: {N: 2**22}
  tiers:
    - {name: pass, ratio: 2.0, witness: baseline.cu}
    - {name: both_ways, ratio: 0.85, witness: three_stages.cu}

hints:
  - Work in one stream runs in order. Only work in different streams can overlap.
  - Give each chunk a stream, and queue its copy in, its kernel and its copy out there. The stream is
    the fourth value between <<< and >>>. Wait once, at the end.
