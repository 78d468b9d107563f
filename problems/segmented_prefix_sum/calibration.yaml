format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.5, shuffles: 0.75}
    ratios: {baseline.cu: 1.0, shuffles.cu: 0.573}
    measured_for:
      timed: {N: 33554432}
      pattern: integers
      tiers: {pass: 2.5, shuffles: 0.75}
