format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 3.0, tensor_cores: 0.45, in_registers: 0.105}
    ratios: {baseline.cu: 1.0, tensor_cores.cu: 0.158, in_registers.cu: 0.0622}
    measured_for:
      timed: {H: 32, N: 2048, d: 64}
      pattern: uniform
      tiers: {pass: 3.0, tensor_cores: 0.45, in_registers: 0.105}
