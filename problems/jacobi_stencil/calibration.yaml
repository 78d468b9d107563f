format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0}
    measured_for:
      timed: {rows: 4096, cols: 8192}
      pattern: uniform
      tiers: {pass: 2.0}
