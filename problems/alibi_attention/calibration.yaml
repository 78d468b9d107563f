format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, tiled: 0.18}
    ratios: {baseline.cu: 1.0, tiled.cu: 0.0401}
    measured_for:
      timed: {M: 2048, N: 2048, d: 512}
      pattern: gentle_slope
      tiers: {pass: 2.0, tiled: 0.18}
