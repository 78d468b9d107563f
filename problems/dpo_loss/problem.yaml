format: 1
title: DPO loss
signature: void solve(const float* chosen_logps, const float* rejected_logps, const float*
  chosen_ref_logps, const float* rejected_ref_logps, float* output, float beta, int B)

sizes:
  B: [1, 2**24]
untimed: [B <= 65_536]  # as on LeetGPU
scalars:
  beta: {range: [0.01, 1]}
arrays:
  chosen_logps: {role: in, shape: [B], range: [-2000, 0]}
  rejected_logps: {role: in, shape: [B], range: [-2000, 0]}
  chosen_ref_logps: {role: in, shape: [B], range: [-2000, 0]}
  rejected_ref_logps: {role: in, shape: [B], range: [-2000, 0]}
  output: {role: out, shape: [1], starts: zero}
patterns: [uniform, learned, wide, negative, constant]
long_pattern: learned

example:
  given:
    B: 2
    beta: 0.5
    chosen_logps: [-10, -420]
    rejected_logps: [-14, -20]
    chosen_ref_logps: [-11, -30]
    rejected_ref_logps: [-13, -30]
  expect: {output: [100.16]}

speed:
  timed: {B: 2**24}
  modelled: {B: 2**19}
  tiers:
    - name: pass
      ratio: 2.5
      witness: baseline.cu
      hints:
        - Atomic additions to one address happen one at a time. Add up each block's values in shared
          memory, and let one thread add that total to the output.

advice:
  wide: z was far from zero. expf overflows above 88, and logf(0) is minus infinity. Can you arrange
    that the exponent is never positive?
  negative: All four log probabilities were near -2000. Do you subtract them before you take an
    exponential?
  learned: Most pairs had a large positive z and a loss of 0. Does your formula give 0 there, and
    are the first and last pairs included?

hints:
  - Try your formula at z = -200 and at z = 200. The losses should be 200 and 0.
  - log(1 + exp(-z)) equals -z + log(1 + exp(z)). For each sign of z, one of the two forms has an
    exponent that is not positive.
  - Both cases together are fmaxf(-z, 0.0f) + log1pf(expf(-fabsf(z))). Add these up within each
    block, and add the sum divided by B to the output.
