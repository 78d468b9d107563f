format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0}
    measured_for:
      timed: {M: 131072, D: 128}
      pattern: uniform
      tiers: {pass: 2.0}
