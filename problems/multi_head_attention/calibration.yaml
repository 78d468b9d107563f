format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, tiled: 0.35}
    ratios: {baseline.cu: 1.0, tiled.cu: 0.099}
    measured_for:
      timed: {N: 1024, h: 16, d_model: 1024}
      pattern: uniform
      tiers: {pass: 2.0, tiled: 0.35}
