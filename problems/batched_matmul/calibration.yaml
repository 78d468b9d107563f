format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, thread_tiles: 0.45}
    ratios: {baseline.cu: 1.0, thread_tiles.cu: 0.286}
    measured_for:
      timed: {BATCH: 128, M: 256, N: 256, K: 256}
      pattern: integers
      tiers: {pass: 2.0, thread_tiles: 0.45}
