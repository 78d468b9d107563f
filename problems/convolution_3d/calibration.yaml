format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, depth_in_registers: 0.5}
    ratios: {baseline.cu: 1.0, depth_in_registers.cu: 0.187}
    measured_for:
      timed: {input_depth: 256, input_rows: 256, input_cols: 256, kernel_depth: 5, kernel_rows: 5, kernel_cols: 5}
      pattern: integers
      tiers: {pass: 2.0, depth_in_registers: 0.5}
