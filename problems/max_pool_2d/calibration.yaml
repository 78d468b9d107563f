format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0}
    measured_for:
      timed: {N: 8, C: 64, H: 256, W: 256, kernel_size: 3, stride: 2, padding: 1}
      pattern: uniform
      tiers: {pass: 2.0}
