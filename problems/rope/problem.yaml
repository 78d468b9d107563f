format: 1
title: Rotary position embedding
signature: void solve(float* Q, float* cos, float* sin, float* output, int M, int D)

sizes:
  M: [1, 2**17]
  D: {range: [2, 10_000], step: 2}
constraints: [M * D <= 2**24]
work: M * max(D, 32)  # a short row may still get a whole block
arrays:
  Q: {role: in, shape: [M, D], range: [-100, 100]}
  # prepare replaces both tables.
  cos: {role: in, shape: [M, D], range: [-1, 1], pattern: constant}
  sin: {role: in, shape: [M, D], range: [-1, 1], pattern: constant}
  output: {role: out, shape: [M, D], starts: zero}
patterns: [uniform, wide, ramp, tiny]

example:
  given:
    M: 2
    D: 4
    Q: [[1, 2, 3, 4], [1, 2, 3, 4]]
    cos: [[1, 1, 1, 1], [0, 0.8, 0, 0.8]]
    sin: [[0, 0, 0, 0], [1, 0.6, 1, 0.6]]
  expect: {output: [[1, 2, 3, 4], [-3, -0.8, 1, 4.4]]}

speed:
  timed: {M: 2**17, D: 128}
  modelled: {M: 2**12, D: 128}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - If one thread rotates a whole row, the threads of a warp access addresses that are a row
          apart. Give each element or pair a thread, with threadIdx.x along the row.

hints:
  - Give each output a thread. Which other element of Q does column j need, and with which sign?
  - Column j is paired with j + D/2, not with j + 1. In the first half the partner is negated; in
    the second half it lies D/2 to the left and keeps its sign.
  - Launch M * D threads, as for a vector. The column of element at is at % D. Its output is Q[at] *
    cos[at] plus its signed partner times sin[at].
