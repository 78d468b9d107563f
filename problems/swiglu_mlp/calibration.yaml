format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, thread_tiles: 0.56}
    ratios: {baseline.cu: 1.0, thread_tiles.cu: 0.321}
    measured_for:
      timed: {M: 1024, d_model: 512, d_ffn: 1024}
      pattern: integers
      tiers: {pass: 2.0, thread_tiles: 0.56}
