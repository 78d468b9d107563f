format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, merge_path: 0.55}
    ratios: {baseline.cu: 1.0, merge_path.cu: 0.208}
    measured_for:
      timed: {M: 16777216, N: 16777216}
      pattern: wide
      tiers: {pass: 2.0, merge_path: 0.55}
