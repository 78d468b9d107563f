format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.5, streaming: 0.55}
    ratios: {baseline.cu: 1.0, column_strips.cu: 0.379}
    measured_for:
      timed: {N: 8192, M: 8192, S_ROW: 2, E_ROW: 8190, S_COL: 3, E_COL: 8188}
      pattern: uniform
      tiers: {pass: 2.5, streaming: 0.55}
