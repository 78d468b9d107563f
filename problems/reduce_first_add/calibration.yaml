format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 4.0}
    ratios: {baseline.cu: 1.0}
    measured_for:
      timed: {N: 33554432}
      pattern: integers
      tiers: {pass: 4.0}
