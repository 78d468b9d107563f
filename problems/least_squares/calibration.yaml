format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, split_samples: 0.42}
    ratios: {baseline.cu: 1.0, split_samples.cu: 0.0711}
    measured_for:
      timed: {n_features: 64, n_samples: 65536}
      pattern: unrelated
      tiers: {pass: 2.0, split_samples: 0.42}
