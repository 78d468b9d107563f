format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, padded_tile: 0.55}
    ratios: {baseline.cu: 1.0, padded_tile.cu: 0.252}
    measured_for:
      timed: {input_rows: 3072, input_cols: 3072, kernel_rows: 11, kernel_cols: 11}
      pattern: wide
      tiers: {pass: 2.0, padded_tile: 0.55}
