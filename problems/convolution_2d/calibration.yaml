format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, sliding_registers: 0.55}
    ratios: {baseline.cu: 1.0, sliding_registers.cu: 0.296}
    measured_for:
      timed: {input_rows: 3072, input_cols: 3072, kernel_rows: 15, kernel_cols: 15}
      pattern: integers
      tiers: {pass: 2.0, sliding_registers: 0.55}
