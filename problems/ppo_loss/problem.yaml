format: 1
title: PPO loss
signature: void solve(const float* advantages, const float* log_pi, const float* log_pi_old, float*
  output, float clip_eps, int B, int S)

sizes:
  B: [1, 2048]
  S: [1, 16_384]
untimed: [B <= 256]  # as on LeetGPU
scalars:
  clip_eps: {range: [0, 0.9]}
arrays:
  advantages: {role: in, shape: [B, S], range: [-10, 10]}
  log_pi: {role: in, shape: [B, S], range: [-16, 0]}
  log_pi_old: {role: in, shape: [B, S], range: [-16, 0]}
  output: {role: out, shape: [1], starts: zero}
patterns: [uniform, sparse, unchanged, negative, offset, wide]
long_pattern: sparse
cases:
  - {B: 16, S: 4096, pattern: unchanged}

example:
  given:
    B: 2
    S: 2
    clip_eps: 0.25
    advantages: [[2, -1], [4, -2]]
    log_pi: [[-1, -1], [-2, -3]]
    log_pi_old: [[-2, -2], [-2, -2]]
  expect: {output: [-0.5704]}

speed:
  timed: {B: 2048, S: 16_384}
  modelled: {B: 64, S: 16_384}
  pattern: unchanged
  tiers:
    - name: pass
      ratio: 2.5
      witness: baseline.cu
      hints:
        - Atomic additions to one address happen one at a time. Add up each block's values in shared
          memory, and let one thread add that total to the output.
    - name: streaming
      ratio: 0.76
      witness: streaming.cu
      hints:
        - The three inputs must be read once. What else does your solution read, write or wait for?
        - Keep the ratio and the objective in registers. Let each thread sum a few dozen tokens,
          blockDim.x apart, before the block combines the sums.

advice:
  negative: Every advantage was negative. Do you multiply by the advantage before you take the
    minimum?
  sparse: Only a few advantages were not zero, among them the first and the last. Is each token
    added exactly once?

hints:
  - Every token is treated alike, so the three matrices are lists of B * S elements. The inputs are
    logarithms, so the ratio is expf of their difference.
  - Multiply both the ratio and the clipped ratio by the advantage, and only then take the minimum.
    A negative advantage reverses their order.
  - Add up each block's objectives in shared memory. Let one thread add minus that sum, divided by
    B * S, to the output.
