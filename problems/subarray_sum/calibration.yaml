format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.5, streaming: 0.55}
    ratios: {baseline.cu: 1.0, aligned_groups.cu: 0.375}
    measured_for:
      timed: {N: 67108864, S: 5, E: 67108858}
      pattern: uniform
      tiers: {pass: 2.5, streaming: 0.55}
