format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, thread_tiles: 0.5, double_buffered: 0.196}
    ratios: {baseline.cu: 1.0, thread_tiles.cu: 0.249, double_buffered.cu: 0.154}
    measured_for:
      timed: {M: 1024, N: 1024, K: 4096}
      pattern: integers
      tiers: {pass: 2.0, thread_tiles: 0.5, double_buffered: 0.22}
