format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, tiled: 0.27}
    ratios: {baseline.cu: 1.0, tiled.cu: 0.0948}
    measured_for:
      timed: {M: 32768, d: 128, window_size: 32}
      pattern: uniform
      tiers: {pass: 2.0, tiled: 0.27}
