format: 2
cards:
  NVIDIA H200:
    thresholds: {pass: 1.75}
    measured_for:
      timed: {N: 25000000}
      pattern: uniform
      tiers: {pass: 1.75}
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 1.75}
    ratios: {baseline.cu: 1.0, vectorized.cu: 0.914}
    measured_for:
      timed: {N: 25000000}
      pattern: uniform
      tiers: {pass: 1.75}
