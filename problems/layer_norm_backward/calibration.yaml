format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, split_columns: 0.28}
    ratios: {baseline.cu: 1.0, split_columns.cu: 0.0441}
    measured_for:
      timed: {N: 16384, C: 1024}
      pattern: uniform
      tiers: {pass: 2.0, split_columns: 0.28}
