format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.5, streaming: 0.5}
    ratios: {baseline.cu: 1.0, warp_per_row.cu: 0.365}
    measured_for:
      timed: {N: 400, M: 400, K: 400, S_DEP: 0, E_DEP: 399, S_ROW: 2, E_ROW: 397, S_COL: 3, E_COL: 394}
      pattern: uniform
      tiers: {pass: 2.5, streaming: 0.5}
