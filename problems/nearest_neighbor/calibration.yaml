format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, split_search: 0.6}
    ratios: {baseline.cu: 1.0, split_search.cu: 0.17}
    measured_for:
      timed: {N: 16384}
      pattern: scattered
      tiers: {pass: 2.0, split_search: 0.6}
