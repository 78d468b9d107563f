format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, thread_tiles: 0.45, dp4a: 0.12}
    ratios: {baseline.cu: 1.0, thread_tiles.cu: 0.212, dp4a.cu: 0.062}
    measured_for:
      timed: {M: 2048, N: 2048, K: 2048}
      pattern: uniform
      tiers: {pass: 2.0, thread_tiles: 0.45, dp4a: 0.12}
