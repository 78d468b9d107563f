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
  - Each output depends on one input. What must be stored where that input is negative?
  - Use one thread per element, and store fmaxf(input[i], 0.0f). The zeros have to be written too.
    Round the number of blocks up, and let the threads past N do nothing.
