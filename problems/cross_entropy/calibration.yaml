format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, warp_per_row: 0.65}
    ratios: {baseline.cu: 1.0, warp_per_row.cu: 0.48}
    measured_for:
      timed: {N: 50000, C: 1000}
      pattern: widening
      tiers: {pass: 2.0, warp_per_row: 0.65}
