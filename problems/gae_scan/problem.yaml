format: 1
title: Generalized advantage estimation
signature: void solve(const float* rewards, const float* values, float* advantages, float gamma, float lam, int B, int S)

sizes:
  B: [1, 256]
  S: [1, 2**16]
work: B * max(S, 256)  # a short row may still get a whole block
scalars:
  gamma: {range: [0, 1]}
  lam: {range: [0, 1]}
arrays:
  rewards: {role: in, shape: [B, S], range: [-10, 10]}
  values: {role: in, shape: [B, S], range: [-10, 10]}
  advantages: {role: out, shape: [B, S]}
patterns: [uniform, undiscounted, far_sighted, myopic, wide]
long_pattern: undiscounted
cases:
  - {B: 3, S: 1025, pattern: far_sighted}
  - {B: 3, S: 8196, pattern: far_sighted}
  - {B: 2, S: 65535, pattern: far_sighted}

example:
  given: {B: 1, S: 3, gamma: 0.5, lam: 0.5, rewards: [1, 0, 6], values: [1, 4, 2]}
  expect: {advantages: [1.5, -2, 4]}

speed:
  timed: {B: 256, S: 2**16}
  modelled: {B: 256, S: 2**13}
  pattern: far_sighted
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - Do not add up all the later deltas for each step. Go backwards, and get each advantage
          from the next one with one multiplication and one addition.
    - name: block_scan
      ratio: 0.06
      witness: block_scan.cu
      hints:
        - This is linear_recurrence from right to left, in which every a is gamma * lam. Give each
          row a block, and let neighbouring threads take neighbouring steps.
        - A value that moves n steps to the left is multiplied by (gamma * lam)^n. So scan only the
          values, with __shfl_down_sync, and square the factor each time that the distance doubles.
        - Take the tiles from the last to the first. The first advantage of one tile is the carry
          into the tile before it.

advice:
  undiscounted: gamma and lam were 1, so each advantage depends on every later step. Does the value
    reach across all your chunks?
  far_sighted: gamma * lam was near 1, so a delta matters for hundreds of steps. When a value
    crosses n steps, do you multiply it by (gamma * lam)^n?
  myopic: gamma or lam was 0. Do you divide by their product, or take its logarithm?

hints:
  - Each advantage needs the one after it, so start at the end of the row. The rows do not need
    each other.
  - Give each row a thread, which keeps the next value and the next advantage in registers. Both
    start at 0. At the last step, do not read values[t + 1], which belongs to another row.
