format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, split_groups: 0.58}
    ratios: {baseline.cu: 1.0, split_groups.cu: 0.2}
    measured_for:
      timed: {N: 2, G: 32, C: 512, H: 128, W: 128}
      pattern: uniform
      tiers: {pass: 2.0, split_groups: 0.58}
