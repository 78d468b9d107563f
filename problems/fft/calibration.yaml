format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.5, high_radix: 0.61}
    ratios: {baseline.cu: 1.0, high_radix.cu: 0.416}
    measured_for:
      timed: {N: 8388608}
      pattern: uniform
      tiers: {pass: 2.5, high_radix: 0.61}
