format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0}
    ratios: {baseline.cu: 1.0}
    measured_for:
      timed: {M: 8192, N: 8192, halvings: 0, TILE_SIZE: 128}
      pattern: uniform
      tiers: {pass: 2.0}
