format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, blocked: 0.3}
    ratios: {baseline.cu: 1.0, blocked.cu: 0.0982}
    measured_for:
      timed: {N: 1024}
      pattern: uniform
      tiers: {pass: 2.0, blocked: 0.3}
