format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 3.0, one_block: 0.4}
    ratios: {baseline.cu: 1.0, one_block.cu: 0.038}
    measured_for:
      timed: {rows: 500, cols: 500}
      pattern: far
      tiers: {pass: 3.0, one_block: 0.4}
