format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, tiled: 0.22}
    ratios: {baseline.cu: 1.0, tiled.cu: 0.0565}
    measured_for:
      timed: {M: 2048, N: 2048, d: 128}
      pattern: uniform
      tiers: {pass: 2.0, tiled: 0.22}
