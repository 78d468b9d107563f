format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, split_tiles: 0.28}
    ratios: {baseline.cu: 1.0, split_tiles.cu: 0.0769}
    measured_for:
      timed: {M: 32768, d: 128}
      pattern: few_features
      tiers: {pass: 2.0, split_tiles: 0.28}
