format: 1
title: Fast Fourier transform
signature: void solve(const float* signal, float* spectrum, int N)

sizes:
  N: [1, 2**23]
constraints: ["0 >= min(N - 2**18, 2**23 % N)"]  # above 2**18, only powers of two
untimed: [N <= 2**18]  # as on LeetGPU
work: N
simulated_work: 20_000
flat_tensors: true  # as on LeetGPU
arrays:
  signal: {role: in, shape: [N, 2], range: [-10, 10]}
  spectrum: {role: out, shape: [N, 2]}
patterns: [uniform, impulse, tone, wide]
cases:
  - {N: 8, pattern: uniform}
  - {N: 16, pattern: tone}
  - {N: 64, pattern: uniform}
  - {N: 128, pattern: impulse}
  - {N: 512, pattern: uniform}
  - {N: 2048, pattern: uniform}
  - {N: 4096, pattern: tone}
  - {N: 8192, pattern: uniform}
  - {N: 2**17, pattern: uniform}
  - {N: 2**18, pattern: impulse}

example:
  given: {N: 4, signal: [[1, 0], [2, 0], [0, 1], [-1, 0]]}
  expect: {spectrum: [[2, 1], [1, -4], [0, 1], [1, 2]]}

speed:
  timed: {N: 2**23}
  modelled: {N: 2**17}
  tiers:
    - name: pass
      ratio: 2.5
      witness: baseline.cu
      hints:
        - A direct sum takes N * N steps. For a power of two, use log2(N) launches, each of which
          joins pairs of transforms into transforms of twice the length.
        - Read and write each complex value as one float2, and compute the twiddle factors in float.
    - name: high_radix
      ratio: 0.61
      witness: high_radix.cu
      hints:
        - Each launch moves the whole array through global memory, and does very little with it. Do
          several stages for each trip.
        - Let a thread load 8 values that are N / 8 apart, apply their twiddle factors, and
          transform them in registers. That is three stages in one launch. Tiles in shared memory
          work too.

advice:
  impulse: Only one input value was not zero, so the output shows the twiddle factors themselves.
    Check their sign and their precision.
  tone: The signal was one frequency with some noise. Is the peak at the right index?

hints:
  - Start with the direct sum, with one thread for each k. Reduce k * n modulo N in 64-bit integers
    before you turn it into an angle.
  - For a power of two, each stage turns the values a and b into a + w * b and a - w * b, where w is
    a twiddle factor. Use one launch for each stage, and two buffers that take turns.
  - In the stage that joins transforms of length s, thread j reads elements j and j + N / 2. With k
    = j % s and w = exp(-i * pi * k / s), it writes elements 2 * j - k and 2 * j - k + s.
  - For other lengths, keep the direct sum, or use Bluestein's method. It writes k * n as (k^2 +
    n^2 - (k - n)^2) / 2, which turns the sum into a convolution. Three transforms of a power of two
    compute that.
