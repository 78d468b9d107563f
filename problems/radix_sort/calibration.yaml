format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.5, wide_digits: 0.35}
    measured_for:
      timed: {N: 33554432}
      pattern: wide
      tiers: {pass: 2.5, wide_digits: 0.35}
