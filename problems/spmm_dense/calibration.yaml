format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, thread_tiles: 0.48}
    ratios: {baseline.cu: 1.0, thread_tiles.cu: 0.327}
    measured_for:
      timed: {M: 2048, N: 2048, K: 1024}
      pattern: integers
      tiers: {pass: 2.0, thread_tiles: 0.48}
