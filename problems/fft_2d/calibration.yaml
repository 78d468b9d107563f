format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.5, shared_rows: 0.51}
    ratios: {baseline.cu: 1.0, shared_rows.cu: 0.19}
    measured_for:
      timed: {M: 2048, N: 2048}
      pattern: uniform
      tiers: {pass: 2.5, shared_rows: 0.51}
