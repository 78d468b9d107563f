format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, tiled: 0.25}
    ratios: {baseline.cu: 1.0, tiled.cu: 0.0625}
    measured_for:
      timed: {M: 8192, d: 128, num_sinks: 4, window_size: 1024}
      pattern: uniform
      tiers: {pass: 2.0, tiled: 0.25}
