format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, squaring: 0.52, thread_tiles: 0.18}
    ratios: {baseline.cu: 1.0, squaring.cu: 0.286, thread_tiles.cu: 0.12}
    measured_for:
      timed: {N: 640, P: 16}
      pattern: few_large
      tiers: {pass: 2.0, squaring: 0.52, thread_tiles: 0.18}
