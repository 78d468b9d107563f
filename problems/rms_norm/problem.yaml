format: 1
title: RMS normalization
signature: void solve(const float* input, float gamma, float beta, float* output, int N, float eps)

sizes:
  N: [1, 2**25]
untimed: [N <= 100_000]  # as on LeetGPU
scalars:
  gamma: {range: [0.1, 10]}
  beta: {range: [-10, 10]}
  eps: {choices: [1e-5]}
arrays:
  input: {role: in, shape: [N], range: [-100, 100]}
  output: {role: out, shape: [N]}
patterns: [uniform, exact_squares, offset, wide, spike_first, spike_last, tiny, faint]
long_pattern: exact_squares

example:
  given: {N: 4, gamma: 2, beta: 1, eps: 1e-5, input: [1, -1, 7, -7]}
  expect: {output: [1.4, 0.6, 3.8, -1.8]}

speed:
  timed: {N: 2**25}
  modelled: {N: 2**20}
  tiers:
    - name: pass
      ratio: 2.5
      witness: baseline.cu
      hints:
        - Atomics on one address run one after another. Add up each block's squares as a tree, and
          call atomicAdd once per block. Use many blocks in both kernels.
    - name: streaming
      ratio: 0.55
      witness: streaming.cu
      hints:
        - Look at each kernel's work per element. The first runs a tree for every 256 elements, and
          the second takes a square root and divides for every element.
        - Let each thread square and add many elements, four per load with float4, before the block
          combines them.
        - In the second kernel, give each thread one float4. Compute gamma * rsqrtf(total / N + eps)
          once per thread, and multiply by it. Handle the last N % 4 elements one at a time.

advice:
  offset: Every input was near 100. Do you subtract the mean? Unlike layer norm, RMS norm does not.
  spike_last: The last input was far above the rest. Is its square part of your sum?
  faint: The mean square was about as large as eps. Is eps added to it, inside the square root?
  tiny: The mean square was far below eps. Is eps added to it, inside the square root?

hints:
  - Every output needs one number that depends on the whole vector. How can all the blocks wait
    until that number is ready?
  - Allocate one float with cudaMalloc, and set it to zero with cudaMemset. Let one kernel add each
    block's sum of squares to it, and let a second kernel scale the elements. The total can stay on
    the device.
  - In the second kernel, each thread computes sqrtf(total / N + eps). Add eps after the division by
    N, inside the square root.
