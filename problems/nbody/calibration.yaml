format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, tiled: 0.28}
    ratios: {baseline.cu: 1.0, tiled.cu: 0.0773}
    measured_for:
      timed: {N: 16384}
      pattern: uniform
      tiers: {pass: 2.0, tiled: 0.28}
