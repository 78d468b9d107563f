format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, warp_per_token: 0.5}
    ratios: {baseline.cu: 1.0, warp_per_token.cu: 0.23}
    measured_for:
      timed: {B: 64, T: 1024, V: 50000, P: 1024, D: 256}
      pattern: uniform
      tiers: {pass: 2.0, warp_per_token: 0.5}
