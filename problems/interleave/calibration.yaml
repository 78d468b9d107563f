format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.25}
    measured_for:
      timed: {N: 25000000}
      pattern: uniform
      tiers: {pass: 2.25}
