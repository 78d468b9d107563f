format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.5, tiled: 0.5}
    ratios: {baseline.cu: 1.0, lower_tiles.cu: 0.151}
    measured_for:
      timed: {M: 4096, d: 128}
      pattern: uniform
      tiers: {pass: 2.5, tiled: 0.5}
