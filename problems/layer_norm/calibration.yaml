format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 1.8, warp_per_row: 0.7}
    ratios: {baseline.cu: 1.0, one_pass.cu: 0.834, warp_per_row.cu: 0.531}
    measured_for:
      timed: {N: 65536, C: 512}
      pattern: uniform
      tiers: {pass: 1.8, warp_per_row: 0.7}
