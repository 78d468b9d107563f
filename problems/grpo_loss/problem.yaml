format: 1
title: GRPO loss
signature: void solve(const float* rewards, const float* log_pi, const float* log_pi_old, const
  float* log_ref, float* output, float clip_eps, float beta, int B, int G, int S)

sizes:
  B: [1, 256]
  G: [2, 32]
  S: [1, 16_384]
constraints: [B * G * S <= 2**24]
work: B * G * max(S, 128)  # even a very short response may use a whole block
scalars:
  clip_eps: {range: [0, 0.9]}
  beta: {range: [0, 1]}
arrays:
  rewards: {role: in, shape: [B, G], range: [-10, 10]}
  log_pi: {role: in, shape: [B, G, S], range: [-16, 0]}
  log_pi_old: {role: in, shape: [B, G, S], range: [-16, 0]}
  log_ref: {role: in, shape: [B, G, S], range: [-16, 0]}
  output: {role: out, shape: [1], starts: zero}
patterns: [uniform, sparse, tied, negative, wide]
long_pattern: sparse
cases:
  - {B: 3, G: 4, S: 5, pattern: tied}
  - {B: 2, G: 32, S: 3, pattern: uniform}
  - {B: 256, G: 3, S: 2, pattern: uniform}

example:
  given:
    B: 1
    G: 2
    S: 2
    clip_eps: 0.25
    beta: 0.5
    rewards: [[5, 1]]
    log_pi: [[[-1, -2], [-1, -2]]]
    log_pi_old: [[[-2, -2], [-2, -2]]]
    log_ref: [[[-1, -1], [-1, -2]]]
  expect: {output: [0.4569]}

speed:
  timed: {B: 256, G: 16, S: 4096}
  modelled: {B: 8, G: 16, S: 4096}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - Atomic additions to one address happen one at a time. Add up each block's values in shared
          memory, and let one thread add that total to the output.
    - name: per_response
      ratio: 0.63
      witness: per_response.cu
      hints:
        - All S tokens of a response have the same advantage. How often does your solution compute
          it?
        - Let a block work within one response, with the response in blockIdx.y. Compute its
          advantage before the loop over tokens, or in an earlier launch.
        - Then let each thread sum about 16 tokens in a register, blockDim.x apart, before the block
          combines the sums.

advice:
  tied: In some groups all rewards were equal, so the standard deviation was 0. Do you add 1e-8 to
    it before you divide?

hints:
  - There are two stages. The first turns B x G rewards into as many advantages. The second is the
    loss of ppo_loss, with one more term.
  - Token i belongs to response i / S, and that response to group i / S / G. The variance is divided
    by G, and 1e-8 is added after the square root.
  - Let each thread compute beta * penalty - objective for one token. Add these up within each
    block, and add the sum divided by B * G * S to the output.
