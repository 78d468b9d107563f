format: 1
title: Sigmoid
signature: void solve(const float* input, float* output, int N)

sizes:
  N: [1, 2**25]
arrays:
  input: {role: in, shape: [N], range: [-100, 100]}
  output: {role: out, shape: [N]}
patterns: [uniform, wide, negative, offset, ramp, tiny]

example:
  given: {N: 4, input: [-2, 0, 1, 100]}
  expect: {output: [0.1192, 0.5, 0.7311, 1]}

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
        - Let neighbouring threads take neighbouring elements. Keep the arithmetic in float, with
          expf and literals such as 1.0f.

advice:
  offset: The inputs were near 100, where expf(x) is infinite. Do you divide infinity by infinity?
  negative: The inputs were near -100, where expf(-x) is infinite. Do you multiply that infinity
    by zero, or divide it by another infinity?

hints:
  - expf is infinite above about 88.7. What does your formula give at x = 100, and at x = -100?
  - Use one thread per element, and store 1.0f / (1.0f + expf(-x)). One over infinity is zero, which
    is the right answer there.
