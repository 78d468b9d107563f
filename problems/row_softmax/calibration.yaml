format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, online: 0.7}
    ratios: {baseline.cu: 1.0, online.cu: 0.489}
    measured_for:
      timed: {rows: 32768, cols: 1024}
      pattern: uniform
      tiers: {pass: 2.0, online: 0.7}
