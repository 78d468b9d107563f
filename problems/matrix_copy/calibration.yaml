format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 1.75}
    measured_for:
      timed: {N: 6144}
      pattern: uniform
      tiers: {pass: 1.75}
