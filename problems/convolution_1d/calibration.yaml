format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, shared_window: 0.75, sliding_registers: 0.3}
    ratios: {baseline.cu: 1.0, shared_window.cu: 0.553, sliding_registers.cu: 0.172}
    measured_for:
      timed: {input_size: 1500000, kernel_size: 2047}
      pattern: integers
      tiers: {pass: 2.0, shared_window: 0.75, sliding_registers: 0.3}
