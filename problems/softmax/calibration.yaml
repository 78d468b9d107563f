format: 2
cards:
  NVIDIA H200:
    thresholds: {pass: 2.0, fused: 0.65, online: 0.33}
    measured_for:
      timed: {N: 33554432}
      pattern: plateau
      tiers: {pass: 2.0, fused: 0.65, online: 0.33}
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, fused: 0.65, online: 0.38}
    ratios: {baseline.cu: 1.0, fused.cu: 0.509, online.cu: 0.312}
    measured_for:
      timed: {N: 33554432}
      pattern: plateau
      tiers: {pass: 2.0, fused: 0.65, online: 0.33}
