format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, warp_per_token: 0.32}
    ratios: {baseline.cu: 1.0, warp_per_token.cu: 0.149}
    measured_for:
      timed: {M: 131072, E: 256, k: 8}
      pattern: distinct
      tiers: {pass: 2.0, warp_per_token: 0.32}
