format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, tiled: 0.35}
    measured_for:
      timed: {M: 8192, N: 2048, d: 128}
      pattern: uniform
      tiers: {pass: 2.0, tiled: 0.35}
