format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, sliding_registers: 0.58}
    ratios: {baseline.cu: 1.0, sliding_registers.cu: 0.347}
    measured_for:
      timed: {B: 4, L: 2048, D: 4096, K: 8}
      pattern: integers
      tiers: {pass: 2.0, sliding_registers: 0.58}
