format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.5, flat: 0.55}
    ratios: {baseline.cu: 1.0, flat.cu: 0.361}
    measured_for:
      timed: {N: 8192, M: 8192}
      pattern: few
      tiers: {pass: 2.5, flat: 0.55}
