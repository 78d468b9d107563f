format: 1
title: Causal depthwise convolution
signature: void solve(const float* x, const float* weight, const float* bias, float* output, int B,
  int L, int D, int K)

sizes:
  B: [1, 16]
  L: [1, 8192]
  D: [1, 8192]
  K: [1, 8]
constraints: [B * L * D <= 2**25]
work: B * L * max(D, 32) * K  # even a few channels may use a whole warp
arrays:
  # Integers of 12 bits keep a float32 sum of 8 products exact, but do not fit in half.
  x: {role: in, shape: [B, L, D], range: [-4096, 4096], integers: 4095}
  weight: {role: in, shape: [D, K], range: [-100, 100]}
  bias: {role: in, shape: [D], range: [-100, 100]}
  output: {role: out, shape: [B, L, D]}
patterns: [uniform, integers, wide, ramp, spike_last, tiny]
long_pattern: integers
cases:
  - {B: 2, L: 70, D: 260, K: 4, pattern: uniform}
  - {B: 2, L: 130, D: 36, K: 8, pattern: integers}
  - {B: 3, L: 35, D: 131, K: 6, pattern: integers}
  - {B: 2, L: 64, D: 128, K: 7, pattern: integers}

example:
  given:
    B: 1
    L: 3
    D: 2
    K: 2
    x: [[[1, 4], [2, 0], [5, -2]]]
    weight: [[2, 1], [1, -3]]
    bias: [10, 0]
  expect: {output: [[[12, 4], [15, -12], [22, -2]]]}

speed:
  timed: {B: 4, L: 2048, D: 4096, K: 8}
  modelled: {B: 2, L: 128, D: 4096, K: 8}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - The channels are neighbours in memory, and the positions are D elements apart. Let
          threadIdx.x choose the channel.
    - name: sliding_registers
      ratio: 0.58
      witness: sliding_registers.cu
      hints:
        - The next position of the same channel needs the same taps, and all but one of the same
          inputs. How often do you load them?
        - Give a thread one channel and a run of about 16 positions. Load the taps once, and the
          K - 1 inputs before the run, and then each input of the run once.
        - Make K a template parameter, or unroll to 8 with a test on K, so that the arrays stay in
          registers.

hints:
  - Tap 0 multiplies the current position, and tap k the position k steps earlier. How many elements
    back is that in memory?
  - Skip a tap if l - k is negative. Test the position within its sequence, not the flat index, or
    one sequence reads the end of the one before.
  - For flat index i, the channel is i % D and the position is i / D % L. Start from bias[d], and
    add weight[d * K + k] * x[i - k * D].
