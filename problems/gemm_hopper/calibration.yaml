format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, wgmma: 0.045, warp_specialized: 0.015}
    ratios: {baseline.cu: 1.0, wgmma.cu: 0.0273, warp_specialized.cu: 0.0123}
    measured_for:
      timed: {M: 4096, N: 4096, K: 4096}
      pattern: integers
      tiers: {pass: 2.0, wgmma: 0.045, warp_specialized: 0.015}
