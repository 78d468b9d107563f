format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, coalesced: 0.45}
    ratios: {baseline.cu: 1.0, row_bands.cu: 0.278}
    measured_for:
      timed: {N: 32768, C: 1024}
      pattern: uniform
      tiers: {pass: 2.0, coalesced: 0.45}
