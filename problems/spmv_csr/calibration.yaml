format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, warp_per_row: 0.6}
    ratios: {baseline.cu: 1.0, warp_per_row.cu: 0.458}
    measured_for:
      timed: {rows: 131072, cols: 4096, per_row: 256, nnz: 33554432}
      pattern: integers
      tiers: {pass: 2.0, warp_per_row: 0.6}
