format: 1
title: Value clipping
signature: void solve(const float* input, float* output, float lo, float hi, int N)

sizes:
  N: [1, 2**25]
untimed: [N <= 100_000]  # as on LeetGPU
scalars:
  lo: {range: [-1000, 1000]}
  hi: {range: [-1000, 1000]}
arrays:
  input: {role: in, shape: [N], range: [-1000, 1000]}
  output: {role: out, shape: [N]}
patterns: [uniform, integers, wide, negative, offset, constant, tiny]

example:
  given: {N: 5, lo: -1, hi: 2.5, input: [-3, -1, 0.5, 2.5, 7]}
  expect: {output: [-1, -1, 0.5, 2.5, 2.5]}

speed:
  timed: {N: 2**25}
  modelled: {N: 2**20}
  tiers:
    - name: pass
      ratio: 1.75
      witness: baseline.cu
      hints:
        - How many blocks do you launch? A block runs on one multiprocessor, so a few blocks leave
          most of the GPU idle. Use blocks of about 256 threads, and let their number grow with the
          input.
        - Do neighbouring threads access neighbouring elements? If each thread takes a long run of
          elements, the accesses of a warp are not coalesced. Give each thread one element.

advice:
  negative: Both bounds were below zero. Do you assume that zero lies between them?
  offset: Both bounds were above zero. Do you assume that zero lies between them?
  integers: lo and hi were equal, so every output is that one value.

hints:
  - 'There are three cases: below, inside and above. Does each of them store something?'
  - Pass lo and hi to the kernel by value, and use one thread per element. Raise the value to at
    least lo with fmaxf, then lower it to at most hi with fminf.
