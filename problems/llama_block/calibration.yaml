format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, tiled: 0.2}
    ratios: {baseline.cu: 1.0, tiled.cu: 0.0532}
    measured_for:
      timed: {seq_len: 1024}
      pattern: uniform
      tiers: {pass: 2.0, tiled: 0.2}
