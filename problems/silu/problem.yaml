format: 1
title: SiLU
signature: void solve(const float* input, float* output, int N)

sizes:
  N: [1, 2**25]
untimed: [N <= 100_000]  # LeetGPU's limit is even lower, but one case must exceed 65,536
arrays:
  input: {role: in, shape: [N], range: [-100, 100]}
  output: {role: out, shape: [N]}
patterns: [uniform, wide, negative, offset, ramp, tiny]

example:
  given: {N: 4, input: [-1, 0, 1, 5]}
  expect: {output: [-0.2689, 0, 0.7311, 4.967]}

speed:
  timed: {N: 2**25}
  modelled: {N: 2**20}
  tiers:
    - name: pass
      ratio: 1.75
      witness: baseline.cu
      hints:
        - Use one kernel and no temporary array, so that each element is loaded once and stored
          once. Let neighbouring threads take neighbouring elements.
        - How many blocks do you launch? A block runs on one multiprocessor, so a few blocks leave
          most of the GPU idle. Use blocks of about 256 threads, and let their number grow with the
          input.

advice:
  offset: The inputs were near 100, where expf(x) is infinite. Do you divide infinity by infinity?
  negative: The inputs were near -100, where expf(-x) is infinite. Do you multiply that infinity
    by zero, or divide it by another infinity?

hints:
  - The input appears twice in the formula. How often must it be loaded? What does your formula give
    at x = 100, and at x = -100?
  - Keep x in a register and store x / (1.0f + expf(-x)). To check the sign in the exponent, try
    x = 5. The output should be close to 5.
