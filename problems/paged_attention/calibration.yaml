format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 6.0, warp_per_token: 0.65}
    ratios: {baseline.cu: 1.0, warp_per_token.cu: 0.526}
    measured_for:
      timed: {B: 64, H: 8, d: 128, max_pages: 32}
      pattern: nearly_full
      tiers: {pass: 6.0, warp_per_token: 0.65}
