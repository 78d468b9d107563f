format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, fused: 0.7}
    ratios: {baseline.cu: 1.0, fused.cu: 0.454}
    measured_for:
      timed: {N: 4096, C: 4096}
      pattern: uniform
      tiers: {pass: 2.0, fused: 0.7}
