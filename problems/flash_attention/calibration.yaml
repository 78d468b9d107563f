format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, shared_keys: 0.3, register_tiles: 0.065}
    ratios: {baseline.cu: 1.0, shared_keys.cu: 0.113, register_tiles.cu: 0.0499}
    measured_for:
      timed: {H: 32, N: 1024, d: 64}
      pattern: uniform
      tiers: {pass: 2.0, shared_keys: 0.3, register_tiles: 0.065}
