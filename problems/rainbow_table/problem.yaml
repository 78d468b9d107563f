format: 1
title: Rainbow table
signature: void solve(const int* input, unsigned int* output, int N, int R)

sizes:
  N: [1, 10_000_000]
  R: [1, 100]
constraints: [N * R <= 2**27]
arrays:
  input: {role: in, shape: [N], range: [0, 2**31 - 1]}
  output: {role: out, shape: [N]}
work: N * R
patterns: [uniform, integers, wide, offset]

example:
  given: {N: 3, R: 2, input: [0, 1, 258]}
  expect: {output: [2154960623, 599841179, 2503317508]}

speed:
  timed: {N: 2**22, R: 32}
  modelled: {N: 2**15, R: 32}
  tiers:
    - name: pass
      ratio: 1.75
      witness: baseline.cu
      hints:
        - How often does each value go to memory? Put the loop over the rounds inside the kernel,
          and keep the value in a local variable until the last round.
        - How many blocks do you launch? A block runs on one multiprocessor, so a few blocks leave
          most of the GPU idle. Use blocks of about 256 threads, and let their number grow with the
          input.

hints:
  - The rounds of one chain must run in order, but the chains are independent. Which of the two
    loops should the grid replace?
  - 'Byte k of a word is (word >> (8 * k)) & 0xff. Keep everything unsigned: a signed char turns a
    byte above 127 into a negative number.'
  - Write a __device__ function for one hash, in unsigned arithmetic. Each thread loads once, calls
    it R times, and stores once.
