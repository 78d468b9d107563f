format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, tiled: 0.35}
    ratios: {baseline.cu: 1.0, tiled.cu: 0.0857}
    measured_for:
      timed: {M: 8192, N: 2048, d: 128}
      pattern: uniform
      tiers: {pass: 2.0, tiled: 0.35}
