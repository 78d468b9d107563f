format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, warp_per_row: 0.45}
    ratios: {baseline.cu: 1.0, warp_per_row.cu: 0.217}
    measured_for:
      timed: {M: 16384, N: 4096}
      pattern: integers
      tiers: {pass: 2.0, warp_per_row: 0.45}
