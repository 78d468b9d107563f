format: 1
title: Leaky ReLU
signature: void solve(const float* input, float* output, int N)

sizes:
  N: [1, 2**25]
arrays:
  input: {role: in, shape: [N], range: [-1000, 1000]}
  output: {role: out, shape: [N]}
patterns: [uniform, integers, wide, negative, offset, tiny]

example:
  given: {N: 4, input: [-200, -1, 0, 2.5]}
  expect: {output: [-2, -0.01, 0, 2.5]}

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

hints:
  - There are two candidates for each output, x and 0.01 x. Which is the larger when x is negative,
    and which when it is positive?
  - 'Use one thread per element, and store fmaxf(x, 0.01f * x), which covers both cases. Keep the f:
    without it the product is computed in double.'
