format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.5, wide_digits: 0.35, one_sweep: 0.07}
    ratios: {baseline.cu: 1.0, wide_digits.cu: 0.16, one_sweep.cu: 0.0375}
    measured_for:
      timed: {N: 33554432}
      pattern: wide
      tiers: {pass: 2.5, wide_digits: 0.35, one_sweep: 0.07}
