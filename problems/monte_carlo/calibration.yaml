format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.5, streaming: 0.5}
    ratios: {baseline.cu: 1.0, two_passes.cu: 0.245}
    measured_for:
      timed: {n_samples: 67108864}
      pattern: integers
      tiers: {pass: 2.5, streaming: 0.5}
