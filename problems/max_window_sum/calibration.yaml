format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, prefix_sums: 0.36}
    ratios: {baseline.cu: 1.0, prefix_sums.cu: 0.174}
    measured_for:
      timed: {N: 16777216, window_size: 256}
      pattern: uniform
      tiers: {pass: 2.0, prefix_sums: 0.36}
