format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.5, fused: 0.55}
    ratios: {baseline.cu: 1.0, fused.cu: 0.4}
    measured_for:
      timed: {rows: 512, cols: 65536}
      pattern: noise
      tiers: {pass: 2.5, fused: 0.55}
