format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, cell_grid: 0.25}
    ratios: {baseline.cu: 1.0, cell_grid.cu: 0.019}
    measured_for:
      timed: {N: 100000}
      pattern: scattered
      tiers: {pass: 2.0, cell_grid: 0.25}
