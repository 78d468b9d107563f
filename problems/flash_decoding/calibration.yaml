format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, split_keys: 0.18}
    ratios: {baseline.cu: 1.0, split_keys.cu: 0.0262}
    measured_for:
      timed: {H: 4, N: 65536, d: 128}
      pattern: uniform
      tiers: {pass: 2.0, split_keys: 0.18}
