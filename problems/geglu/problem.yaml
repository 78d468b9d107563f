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
    - name: pass
      ratio: 1.75
      witness: baseline.cu
      hints:
        - How many blocks do you launch? A block runs on one multiprocessor, so a few blocks leave
          most of the GPU idle. Use blocks of about 256 threads, and let their number grow with the
          input.
        - 'Use one kernel, with neighbouring threads on neighbouring outputs. Keep the arithmetic in
          float: erf(g / sqrt(2.0)) is computed in double.'

hints:
  - Which half goes through the activation? It is not the same one as in SwiGLU.
  - The error function is built in as erff. GELU is 0.5f * g * (1.0f + erff(g * 0.70710678f)). The
    well-known formula with tanh is only an approximation.
  - Launch N / 2 threads, rounded up to whole blocks, and compare the index with N / 2. Thread i
    multiplies input[i] by the GELU of input[N / 2 + i].
