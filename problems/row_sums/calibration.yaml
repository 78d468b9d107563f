format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.5, block_per_row: 0.45}
    ratios: {baseline.cu: 1.0, block_per_row.cu: 0.378}
    measured_for:
      timed: {rows: 8192, cols: 8192}
      pattern: integers
      tiers: {pass: 2.5, block_per_row: 0.45}
