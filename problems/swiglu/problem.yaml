format: 1
title: SwiGLU
signature: void solve(const float* input, float* output, int N)

sizes:
  N: {range: [2, 50_000_000], step: 2}
untimed: [N <= 100_000]  # as on LeetGPU
arrays:
  input: {role: in, shape: [N], range: [-100, 100]}
  output: {role: out, shape: [N // 2]}
patterns: [uniform, wide, negative, offset, ramp, tiny]

example:
  given: {N: 4, input: [1, -1, 2, 10]}
  expect: {output: [1.462, -2.689]}

speed:
  timed: {N: 50_000_000}
  modelled: {N: 2**21}
  tiers:
    - name: pass
      ratio: 1.75
      witness: baseline.cu
      hints:
        - How many blocks do you launch? A block runs on one multiprocessor, so a few blocks leave
          most of the GPU idle. Use blocks of about 256 threads, and let their number grow with the
          input.
        - Use one kernel and no temporary array. Let neighbouring threads take neighbouring outputs,
          so that both loads are coalesced.

advice:
  offset: The inputs were near 100, where expf(x) is infinite. Do you divide infinity by infinity?
  negative: The inputs were near -100, where expf(-x) is infinite. Do you multiply that infinity
    by zero, or divide it by another infinity?

hints:
  - N counts the inputs. How many outputs are there, and which two inputs does output i need?
  - Launch N / 2 threads, rounded up to whole blocks, and compare the index with N / 2. Thread i
    takes the SiLU of input[i] and multiplies it by input[N / 2 + i].
