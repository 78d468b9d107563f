format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, tiled: 0.28}
    ratios: {baseline.cu: 1.0, tiled.cu: 0.211}
    measured_for:
      timed: {seq_len: 512}
      pattern: uniform
      tiers: {pass: 2.0, tiled: 0.28}
